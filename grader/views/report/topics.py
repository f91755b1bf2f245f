"""Each part as a topic: how the class did on it, and the errors that students shared."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from markupsafe import Markup

from grader.assignment.assignment import Assignment
from grader.assignment.part_labels import with_labels
from grader.formulas.typeset import mathml, plain
from grader.grading.results import Results
from grader.views.part_names import part_name
from grader.views.report.class_statistics import PartStatistics, part_statistics
from grader.views.report.clusters import Cluster, clusters, unexplained
from grader.views.report.wording import asked, english, mistake_words

TO_RETEACH = 4


@dataclass(frozen=True)
class CommonMistake:
    words: str
    labels: tuple[str, ...]  # of the parts where it was made
    students: tuple[str, ...]
    general: bool = False  # see `is_general`


@dataclass(frozen=True)
class Topic:
    statistics: PartStatistics
    label: str
    name: Markup
    plain_name: str
    problem: str  # its title
    mistakes: tuple[CommonMistake, ...]
    clusters: tuple[Cluster, ...]

    @property
    def share_stumbled(self) -> float:
        """Of those who were asked it."""
        return self.statistics.stumbled / len(self.statistics.answers)


def topics(assignment: Assignment, results: Results, labels: Mapping[str, str]) -> list[Topic]:
    """In sheet order."""
    return [_topic(assignment, statistics, labels) for statistics in part_statistics(results)]


def to_reteach(every: Sequence[Topic]) -> list[Topic]:
    """One student's error comes last, since it is a large share of a part that few were asked."""
    hard = (topic for topic in every if topic.statistics.stumbled)
    ranked = sorted(
        hard, key=lambda t: (t.statistics.stumbled == 1, -t.share_stumbled, -t.statistics.stumbled)
    )
    return ranked[:TO_RETEACH]


def commonest_mistakes(every: Sequence[Topic]) -> list[CommonMistake]:
    """One that was made in several parts is listed once."""
    alike = defaultdict(list)
    for mistake in (mistake for topic in every for mistake in topic.mistakes):
        alike[mistake.words].append(mistake)
    joined = (
        CommonMistake(
            words,
            tuple(dict.fromkeys(label for mistake in mistakes for label in mistake.labels)),
            tuple(sorted({student for mistake in mistakes for student in mistake.students})),
        )
        for words, mistakes in alike.items()
    )
    return sorted(joined, key=lambda mistake: -len(mistake.students))


def _topic(assignment: Assignment, statistics: PartStatistics, labels: Mapping[str, str]) -> Topic:
    language, label = english(assignment), labels[statistics.id]
    variant, part = asked(assignment, statistics.answers[0][0], statistics.id)
    mistakes = []
    for count in statistics.mistakes:
        first = next(student for student, _ in statistics.answers if student.id == count.students[0])
        words = mistake_words(*asked(assignment, first, count.part), count.code, language)
        mistakes.append(
            CommonMistake(
                words or with_labels(count.message, labels), (label,), count.students, count.general
            )
        )
    name = part_name(variant, part, language)
    found = () if part.kind == "line" else _clusters(assignment, statistics)
    return Topic(
        statistics,
        label,
        mathml(name, language, variant.book),
        plain(name, language, variant.book),
        variant.problem.exercise.title,
        tuple(mistakes),
        tuple(replace(cluster, pattern=with_labels(cluster.pattern, labels)) for cluster in found),
    )


def _clusters(assignment: Assignment, statistics: PartStatistics) -> Iterator[Cluster]:
    position = int(statistics.id.partition(".")[0]) - 1
    strays = [
        unexplained(student, part, assignment.variants(student.id, student.sheet)[position].draw.data.rows)
        for student, part in statistics.answers
        if part.verdict == "wrong" and not part.mistake and (not part.cause or part.cause.kind == "slip")
    ]
    return clusters(list(filter(None, strays)))
