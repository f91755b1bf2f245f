"""Every tolerance of marking, with its reason. A share is of the value, or of an interval's margin."""

from dataclasses import dataclass
from fractions import Fraction


@dataclass(frozen=True)
class Tolerances:
    # ---- Against the key

    # Floats lose about this share in a long calculation.
    float_noise: float = 1e-11
    # Software prints a value that should be 0 as something like -4e-16.
    noise_around_zero: float = 1e-9
    # Three figures everywhere move a result about this far. It is correct, unless it matches a mistake.
    close: Fraction = Fraction(5, 1000)
    # The key rounded to so many figures is correct. With one fewer it is short of digits.
    fewest_figures: int = 3
    # A panel is a sample of calculators, so its range is widened by this share of its own width.
    safety: float = 0.15
    # An answer this far outside the honest range is worth the time of the full panel.
    near_miss: float = 0.01
    # Variants are vetted to round less than 5 % from the key. Rare habits excuse half as much again.
    furthest_rare: float = 0.075
    # Where careful work reaches further still, an answer may lie this far from what a shortcut gives...
    unstable: float = 0.8
    # ...but must be at least this share of the smallest result, since results of both signs leave a gap at 0.
    gap: float = 0.2
    # Whoever keeps too few digits rounds in more places than a panel does, so their range is widened by this.
    careless: float = 0.5
    # Work from one's own rounded answers is called correct this far from the key, and follow-through beyond.
    own_rounding: float = 0.05
    # A near answer that three figures cannot give is a slip if it carries a later one this far from its key.
    magnified: float = 0.02
    # Rare rounding that lands on a named mistake is that mistake only if it is this many times nearer to it.
    mistake_fits_better: float = 4

    # ---- Following a student's own answers

    # For rounding that the panel does not model: a few steps at four figures.
    grace: float = 0.002
    # Half of that for follow-through, where each of many ways opens a window that a guess can fall in.
    following: float = 0.001
    # Rounding seldom moves a result further, so a way that lands further off is not worked out with rounding.
    worth_a_look: float = 0.04
    # A narrow interval gets this share of its centre on top, since rounding the centre moves both ends.
    worth_a_look_at_ends: float = 0.002
    # Rounding can move a p-value by a factor, so there the look goes this many times further up and down.
    worth_a_look_p: float = 2.5
    # A range wider than this has gaps, and an answer must lie at what some calculator really gets...
    wide: float = 0.01
    # ...or within this share of the range's width of it, since the panel is a sample.
    between_calculators: float = 0.04
    # The same at a result that rests on no slip, where there is nothing to sample but the last digit.
    at_a_result: float = 0.0004

    # ---- Evidence

    # A guess is taken to fall between half and twice the value: a span of ln 4.
    guess_factor: float = 2
    guessing_span: float = 1.386
    # An unusual way is followed only if a guess would come this close to one as simple less often than so.
    by_chance: float = 0.011
    # Slips come in all sizes, so one of some size is taken to spread over this many times that size.
    slip_spread: float = 14
    # A slip in an interval mostly moves both its centre and its margin. So often it leaves one of them right.
    half_kept: float = 1 / 3
    # Miscounts are mostly by one or two, so they spread less.
    miscount_spread: float = 5
    # A cause outside the asked parts is believed only if unrelated slips would fit it less often than so.
    cause_by_chance: float = 0.1
    # The same for one with a value that was fitted to one answer and is borne out by only one more...
    free_value_by_chance: float = 0.02
    # ...and for a cell and a value for it, both fitted so.
    free_cell_by_chance: float = 0.01
    # One that would charge for answers that pass as rounding by hand must fit by chance less often than so.
    instead_of_rounding: float = 0.005
    # Below this, no other account needs to be looked for.
    beyond_doubt: float = 1e-4
    # A sheet with more slips than so to each other number is taken as invented, and none of it follows.
    slips_to_one: float = 2
    # A round number this many times the key, or this many times less, leaves nothing of the next step to do.
    trivial: float = 1000
    # A round number further from the key than a misplaced point is taken as invented.
    invented: float = 10.5
    # A wrong answer this far from the key could as well come from someone else's data...
    foreign: float = 0.2
    # ...and a sheet may have this many more of those than it has answers that show the student's own.
    spare_slips: int = 2
    # A student has a habit of so many digits if this share of their numbers is typed that way.
    habit: float = 0.6
    # It is taken as the cause if it leaves no more than this share of the wrong answers unexplained.
    beside_a_habit: float = 0.25
    # ...and, where it was carried on, if guesses would fit it less often than so.
    habit_by_chance: float = 0.02

    # ---- Drawing a fair variant

    # If honest rounding can move an answer further than this, a near guess would pass, so data are redrawn.
    guessable: float = 0.05
    # The same for a p-value, which magnifies the rounding of its statistic...
    guessable_p: float = 0.06
    # ...and below this does so on any data.
    smallest_vetted_p: float = 1e-7
    # A decision is a close call if the two sides of its comparison differ by less than this share.
    near_threshold: float = 0.1


TOLERANCES = Tolerances()
