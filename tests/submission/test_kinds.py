"""Answers as they are typed. None means unreadable."""

from dataclasses import replace
from fractions import Fraction

import pytest

from grader.submission.answers import FittedLine, Interval, Number
from tests.submission.reading_support import SHEET, answer, cases, shown

NUMBERS = cases(
    ("b1", "-0.27", """
        0.27 negative
        0.27 decrease
        0.27 cm lower
        -0.27 lower
        0,27 cm lavere
        falls by 0.27 cm
        a decrease of 0.27
        minskar med 0,27
        0.27 cm lower per day
    """),
    ("y_hat", "3.176", "3.176 kg weight loss\n3.176 rounded down\n3.176 kPa pressure drop"),
    ("y_hat", None, "3.176 lower"),
    ("b1", None, "0.27 kg loss\n0.27 mmHg reduction"),
    ("b1", "0.27", "0.27 rounded down\n0.27 (rounded down)"),
    ("b1", "0.27", "0.27 cm higher\nincreases by 0.27\nstiger med 0,27 cm"),
    ("b1", "0.2702", r"""
        0.2702
        0,2702
        .2702
        ,2702
        +0.2702
        0·2702
        ０.２７０２
        2,702E-01
        2.702 e -1
        2.702ᴇ−1
        2.702*10^-1
        2.702×10⁻¹
        2,702 x 10^(-1)
        2.702·10^-1
        2.702 * 10**-1
        $2.702 \times 10^{-1}$
        \(\hat{\beta}_1 \approx 0{,}2702\)
        0.2702\,\text{cm/day}
        \boxed{0.2702}
        [1] 0.2702
        ## [1] 0.2702
        age 0.2702
        '0.2702
        "0.2702"
        **0.2702**
        [0.2702]
        0.2702.
        0.2702,
        0.2702 # from the table
        0.2702 // 4 figures
        0.2702 cm/day
        0.2702cm
        0,2702 cm pr. dag
        0.2702 kg/m2
        0.2702 cm²
        0.2702 m^3/s
        0.2702 cm·day⁻¹
        0.2702 mmol/L per kg/m²
        0.2702 l/100 km
        0.2702 litres per 10 km per tonne
        0.2702 g CO2/km
        0.2702 °C/år
        0.2702/day
        0.2702 % per year
        0.2702 thousand kr
        0.2702 [cm/day]
        0.2702 (rounded to 4 figures)
        0.2702 to 4 s.f.
        0.2702 (70.8/262)
        0.2702 (se = 0.013)
        0.2702, se = 0.013
        0.2702 - the slope
        0.2702 or so
        0.2702. The wing grows 0.27 cm a day.
        $0.2702
        kr. 0,2702
        ≈ 0.2702
        ~0.2702
        approximately 0.2702
        approx. 0.2702
        ca. 0,2702
        cirka 0,2702
        ungefär 0,2702
        b1 = 0.2702
        b₁ ≈ 0.2702
        slope 0.2702
        Answer: 0.2702
        The slope is about 0.2702 cm per day.
        hældningen er 0,2702
        0.2702 = b1
        70.8/262 = 0.2702
        70,8/262=0,2702
        Sxy/Sxx = 70.8/262 ≈ 0.2702 cm/day
        \frac{70.8}{262} = 0.2702
        Sxy/Sxx => 0.2702
        Sxy = 70.8, Sxx = 262, so b1 = 70.8/262 = 0.2702
        b1 = 0.2702, b0 = 0.7131
        b0 = 0.7131; b1 = 0.2702
        0.2702 ≈ 0.3
        np.float64(0.2702)
        0.2702 1/day
        0.2702 t/ha per 50 kg
        0.2702 times per day
        0.2702 times
        0.2702 times as large
        0,2702 gange så stor
        ×0.2702
        by a factor of 0.2702
        med en faktor 0,2702
        0.2702, which is not 0
    """),
    ("b1", "0.27022901", r"""
        177/655
        =70.8/262
        70,8 ÷ 262
        \frac{177}{655}
        177/655 cm/day
        (514.8 - 130*44.4/13)/262
    """),
    ("s", "0.2", """
        sqrt(0.04)
        √0.04
        √(0,44/11)
        =KVROD(0,04)
        SQRT(0.04)
        0.04^0.5
        2(0.1)
        2 x 0.1
    """),
    ("t_b1", "-1.699", """
        −1.699
        –1.699
        - 1.699
        minus 1.699
        (-1.699)
        t = -1.699, df = 9, p-value = 0.1235
        t(9) = -1.699
        t = -1.699 with 9 df
        t = -1.699 > t(0.025, 9) = -2.262
    """),
    ("ssr", "6750.3", "6 750,3\n6,750.3\n6.750,3\n6'750.3\n6\u2009750.3\n6\u202f750,3\n6\u00a0750,3"),
    ("ssr", "1234567", "1,234,567\n1.234.567\n1 234 567"),
    ("ssr", "6.750", "6.750"),
    ("ssr", "9.5", "9½"),
    ("df_err", "6", "C(4,2) = 6"),
    ("ssr", "0.270229", "0.270 229"),
    ("ssr", "0.001303", "1,303e-3\n1,303·10⁻³"),
    ("df_err", "11", "11\n11.\n11 df\nn - 2 = 11\n13-2\n11 degrees of freedom"),
    ("t_crit", "2.201", "±2.201\nt(0.975, 11) = 2.201\nqt(0.975,11) = 2.201\nt_{0.025,11} = 2.201"),
    ("s", "0.2184", "Residual standard error: 0.2184 on 11 degrees of freedom"),
    ("f", "401.1", "F-statistic: 401.1 on 1 and 11 DF,  p-value: 5.267e-10\nF(1,11) = 401.1, p < 0.001"),
    ("y_hat", "4.226", "4.226 cm at x = 13\nŷ(13) = 0.7131 + 0.2702·13 = 4.226\n4.226 cm when age is 13"),
    ("r2", "0.9733", """
        97.33%
        97,33 %
        97.33
        97.33 percent
        97,33 procent
        0.9733 = 97.33%
        0.9733 (97.33 %)
        0.9733 or 97.33%
        0.9733, i.e. 97%
        R^2 = 0.9733
        97.33% of the variation is explained
        Multiple R-squared:  0.9733,	Adjusted R-squared:  0.9709
    """),
    ("r2", "0.009733", "0.9733%"),
    ("r", "0.9866", "98.66 %"),
    ("cv", "6.39", "6.39 %\n6,39%\n6.39"),
    ("b1", "no answer", "?\n-\n...\n# to do"),
    ("b1", None, """
        0.27 or 0.28
        0.27 (or 0.28)
        0.27, maybe 0.28
        0.27 or more
        0.27 times age
        0.27 times 2
        3.7 times smaller
        0.27, 0.28
        0.27; 0.28
        0.27 0.28
        0, 27
        b1 = 0.27 or b1 = 0.28
        b1 = 0.27, b1 = 0.28
        0.27 se = 0.013
        0.27 ± 0.03
        0.27 (0.013)
        [0.24, 0.30]
        < 0.3
        less than 0.3
        not 0.27
        b1 ≠ 0
        b1 != 0
        0.27 lower than before
        0.27 not lower
        0.5 - 0.1 lower
        decreases by -0.27
        ±0.27
        0.2.7
        1,2,3
        0.27O2
        1O
        5k
        1.2 million
        1 1/2
        0:27
        0.5 squared
        2 pi
        70.8/Sxx
        70.8/
        0.52/(n-2)
        3.415 - b1*10
        0.7131 + 0.2702x
        0.7131 + 0.2702 age
        70.8 cm / 262 days
        1/2(3)
        5.267×10-10
        age 0.27023 0.01349 20.03 5.27e-10 ***
        0.27 = 0.28
        0.27 cm/day = 2.7 mm/day
        0.2 < b1 < 0.3
        2024-03-05
        27.feb
        2.7 e^-1
        nan
        NA
        inf
        #DIV/0!
        1/0
        sqrt(-1)
        (-8)^0.5
        print(1)
        __import__("os")
        9^9^9^9
        1e999
        1e200
    """),
)  # fmt: skip

INTERVALS = cases(
    ("ci_b1", "[0.2405, 0.2999]", r"""
        [0.2405, 0.2999]
        [0.2405,0.2999]
        [0.2999, 0.2405]
        (0,2405; 0,2999)
        [0,2405, 0,2999]
        [0,2405,0,2999]
        [ 0,2405 , 0,2999 ]
        ]0,2405; 0,2999[
        [0.2405; 0.2999[
        (0.2405, 0.2999]
        {0.2405, 0.2999}
        0.2405, 0.2999
        0.2405;0.2999
        0.2405 0.2999
        0,2405 0,2999
        0.2405-0.2999
        0,2405-0,2999
        0.2405-0.2999 (t/ha)/(kg/ha)
        0.2405 – 0.2999
        0.2405 -0.2999
        (0.2405 - 0.2999)
        0.2405..0.2999
        0.2405 to 0.2999
        from 0.2405 to 0.2999 cm/day
        between 0.2405 and 0.2999
        mellem 0,2405 og 0,2999
        från 0,2405 till 0,2999
        0.2405 cm - 0.2999 cm
        0.2405 < β < 0.2999
        0.2405 ≤ β₁ ≤ 0.2999
        0.2405 <= b1 <= 0.2999
        0.2999 > slope > 0.2405
        β1 ∈ [0.2405; 0.2999]
        $\beta_1 \in \left[0.2405,\ 0.2999\right]$
        c(0.2405, 0.2999)
        [1] 0.2405 0.2999
        age 0.2405 0.2999
        (Intercept) 0.2405 0.2999
        2.5 %    97.5 %  age 0.2405 0.2999
        1 0.2702 0.2405 0.2999
        0.2702 0.2405 0.2999
        fit lwr upr 1 0.2702 0.2405 0.2999
        0.2702 (0.2405, 0.2999)
        lower = 0.2405, upper = 0.2999
        Lower: 0.2405 Upper: 0.2999
        nedre grænse 0,2405; øvre grænse 0,2999
        95% CI: [0.2405, 0.2999]
        95 %-konfidensinterval: 0,2405 til 0,2999
        CI = (0.2405, 0.2999)
        95% [0.2405; 0.2999]
        <0.2405; 0.2999>
        P(0.2405 < β < 0.2999) = 0.95
        [0.2405; 0.2999] at x = 13
        0.2702 (±0.0297)
        0.2702 ± 0.0297 %
        [0.2405; 0.2999
        0.2702 (95% CI: 0.2405-0.2999)
        [0.2405, 0.2999] (95%)
        [0.2405, 0.2999] cm/day.
        ≈ [0.2405, 0.2999]
        [0.2405, 0.2999], so 0 is outside
        0.2405 to 0.2999, which is narrow
        [0.2405, 0.2999] ≈ [0.24, 0.30]
        [2.405e-1, 2.999e-1]
        2.405e-1 - 2.999e-1
        0.2702 ± 0.0297
        0.2702 +/- 0.0297
        0,2702+-0,0297
        (0.2702 ± 0.0297) cm/day
        0.2702 \pm 0.0297
        0.2702 ± 2(0.01485)
        0.2702 ± (2)(0.01485)
        0.2702 ± 2·0.01485
        b1 ± t*se = 0.2702 ± 2.201*0.01349 = [0.2405; 0.2999]
        0.2702 ± 0.0297 → [0.2405; 0.2999]
        t = 2.201, CI = 0.2405 - 0.2999
        [0.2702 - 0.0297; 0.2702 + 0.0297]
        0.2702 - 0.0297 = 0.2405; 0.2702 + 0.0297 = 0.2999
        upper = 0.2702+0.0297, lower = 0.2702-0.0297
    """),
    ("ci_b1", "[-0.5, -0.2]", "-0.5 -0.2\n-0.5 - -0.2\n-0.5--0.2\n−0,5 – −0,2"),
    ("ci_b1", "[-0.5, -0.2]", "(-0.5,-0.2)\n-0,5,-0,2\n-0.5 to -0.2"),
    ("ci_b1", "[-0.5, 0.2]", "-0.5 0.2\n-0.5-0.2\n-0.5 - 0.2\n[-0.5, +0.2]"),
    ("ci_b1", "[120, 135]", "[120,135]\n120 135\n120-135\n120, 135"),
    ("ci_b1", "[1200.5, 1300.5]", "1 200,5 1 300,5\n[1,200.5, 1,300.5]"),
    ("ci_b1", "[1200.5, 1300.5]", "1.200,5 - 1.300,5\n(1,200.5,1,300.5)"),
    ("ci_b1", "[1.303, 1.45]", "[1,303; 1,45]"),
    ("ci_b1", None, """
        0.2405
        0,2405
        [0,2405]
        12,5
        [1,5,2]
        ±0.03
        0.27 + 0.03
        0.27 - 2.2*0.013
        0.27 ± 2.2*0.013 + 1
        [2.4; 3.0]·10^-1
        (2.7 ± 0.3)e-1
        -0.2 -0.5
        0.1 0.2 0.7
        [0.1, 0.2, 0.7]
        [0.24; 0.30] or [0.25; 0.29]
        [0.24; 0.30], [0.25; 0.29]
        -[0.24; 0.30]
        [0.24; 0.30]*10
        0.24 < β > 0.30
        [0.24; ]
        [1,213; 1,394]
    """),
)  # fmt: skip

P_VALUES = cases(
    ("p_f", "0.013", "13 out of 1000\n13 out of 1,000\n13 ud af 1000"),
    ("p_f", "0.013", "13 av 1000 blandningar\n0.013 lower tail"),
    ("p_f", None, "13 1000"),
    ("p_f", "5.267e-10", """
        5.267e-10
        5,267E-10
        5.267e-10 ***
        p-value: 5.267e-10
        5.267×10-10
        5.267 · 10⁻¹⁰
        P(F > 401.1) = 5.267e-10
        Pr(>F) 5.267e-10
        p = 5.267e-10 < 0.05
        5.267e-10 < α
        0.05 > 5.267e-10
        alpha = 0.05 > p = 5.267e-10
        5.267e-10 < α = 0.05
        5.267e-10 (< 0.05)
        5.267e-10, so p < 0.05
        5.267e-10, so reject H0 at the 5% level
        F-statistic: 401.1 on 1 and 11 DF,  p-value: 5.267e-10
    """),
    ("p_f", "p < 0.0001", r"""
        <0.0001
        p < .0001
        P<0,0001
        = <.0001
        p-value ≤ 0.0001
        p <= 1e-4
        p << 0.0001
        0.0001 > p
        < 0.01 %
        $p < 10^{-4}$
        Pr > F <.0001
        less than 0.0001
        p is below 0.0001
        mindre end 0,0001
        mindre än 0,0001
        p < 0.0001 < 0.05
        p < 0.0001, so we reject
        p < 0.0001 (table)
    """),
    ("p_f", "p < 2e-16", "< 2e-16 ***\n<2e-16"),
    ("p_f", "p > 0.25", ">0.25\n0.25 < p\np ≥ 0,25\nstørre end 0,25\np > 0.25 n.s."),
    ("p_b1", "0.05 < p < 0.1", """
        0.05 < p < 0.10
        0.10 > P > 0.05
        0,05<p<0,10
        0.05 < P(|t| > 1.699) < 0.10
        between 0.05 and 0.10
        mellan 0,05 och 0,10
        0.05-0.10
        0.10-0.05
        5-10%
        [0.05; 0.10]
        ]0,05; 0,10[
        p > 0.05 and p < 0.10
    """),
    ("p_b1", "0.0618", "1 - 0.9382\n6.18 %\n2*0.0309\n0.0618 .\n2*P(T < -1.7) = 0.0618"),
    ("p_b1", "0.0000", "0.0000"),
    ("p_b1", None, "0.025 < 2p < 0.05\n0.025 < p/2 < 0.05"),
    ("p_b1", None, "small\n0.1 < p < 0.05\n0.05 < p > 0.1\np < 0.05 or p > 0.05\np < α\nt > 2.2\nnot < 0.05"),
)  # fmt: skip

LINES = cases(
    ("line", "y = 0.7131 + 0.2702·x", r"""
        y = 0.7131 + 0.2702x
        0.7131+0.2702*x
        ŷ = 0,2702·x + 0,7131
        Ŷ = 0.7131 + 0.2702 X
        y-hat = 0.7131 + 0.2702(x)
        y^ = .7131 + x*.2702
        y_i = 0.7131 + 0.2702 x_i + e_i
        $\hat{y} = 0.7131 + 0.2702\,x$
        f(x) = 0.2702x + 0.7131
        E(Y|x) = 0.7131 + 0.2702 × x
        wing = 0.7131 + 0.2702*age
        Predicted wing length = 0.7131 + 0.2702 Age
        wing ~ 0.7131 + 0.2702 x age
        L = 0.7131 + 0.2702t
        0.7131 + 0.2702x = y
        y = b0 + b1*x = 0.7131 + 0.2702x
        y = 0.7131 cm + 0.2702 cm/day * x
        y = 0.7131 + 0.2702x (cm)
        y = 0.7131 + 0.2702x (age in days)
        y = 0.7131 + 0.2702 * (age in days)
        y = 0.7131 + 0.2702x for 3 < x < 17
        y = 0.7131 + 0.2702x, where x is the age in days.
        y = 0.2702x + 0.7131 R² = 0.9733
        y = 2.702E-01x + 7.131E-01
        y = ax + b, a = 0.2702, b = 0.7131
        b0 = 0.7131, b1 = 0.2702
    """),
    ("line", "y = 5.10 - 0.27·x", "y = 5.10 − 0.27x\n-0.27x + 5.10\n5.10 + (-0.27)x"),
    ("line", "y = 5.10 - 0.27·x", "5.10 + -0.27x\n5.10+-0.27*x\n5.10 - 0.27 age"),
    ("line", "y = 0.713 + 0.2702·x", "y = 3.415 + 0.2702(x − 10)\ny - 3.415 = 0.2702(x - 10)"),
    ("line", "y = 0 + 0.27·x", "y = 0.27x"),
    ("line", None, """
        0.2702
        y = b0 + b1*x
        y = a + bx
        a = 0.7131, b = 0.2702
        y = 0.7 + 0.27x^2
        y = 0.7 + 0.27/x
        log(y) = 0.7 + 0.27x
        y = 0.7 + 0.27 log(x)
        x = 0.7 + 0.27y
        age = 0.7 + 0.27 wing
        y = 0.7 + 0.27x or y = 0.27 + 0.7x
        y = 0.7 + 0.27u + 0.1v
        y = 3.4 + 0.27(x - xbar)
        y = ... + ... x
    """),
)  # fmt: skip

DECISIONS = cases(
    ("decision", "(a)", """
        a
        (A)
        a) Reject H₀
        a reject
        yes
        Ja
        reject
        Reject H0.
        H0 is rejected
        Yes, reject the null hypothesis
        We reject H0 at the 5 % significance level, since p < 0.05
        Reject H0 that there is no relationship
        H0 of no effect is rejected
        reject H0 in favour of H1
        reject H0 and accept H1
        accept the alternative
        Reject; the slope is not 0
        significant
        forkast
        H0 forkastes
        Vi afviser nulhypotesen
        förkasta H0
        signifikant
    """),
    ("decision", "(b)", """
        b
        no
        nej
        Do not reject H₀
        don't reject
        dont reject
        can’t reject H0
        fail to reject
        H0 cannot be rejected
        H0 is not rejected, because p > 0.05
        There is not enough evidence to reject H0
        insufficient evidence to reject the null
        accept H0
        Since p is not below 0.05 we keep H0
        retain the null
        not significant
        not statistically significant
        non-significant
        insignificant
        no significant relationship
        n.s.
        forkast ikke
        Vi forkaster ikke H0
        vi forkaster H0 ikke
        H0 kan ikke forkastes
        H0 forkastes derfor ikke
        ikke signifikant
        H0 accepteres
        förkasta inte
        H0 kan ej förkastas
        behåll H0
        icke-signifikant
    """),
    ("decision", None, """
        c
        a, b
        a or b
        yes and no
        a) do not reject
        b) reject
        No, reject
        reject or not
        reject / do not reject
        reject H1
        reject if p < 0.05
        I do not think that we should reject
        almost significant
        H0 rejected: false
        p < 0.05
        true
    """),
)  # fmt: skip

CHOICES = cases(
    ("meaning", "(b)", """
        b
        B
        (b)
        b)
        b.
        [B]
        "b"
        option b
        Answer: B
        svar b
        b, because the plot bends
        b) A curve fits better
        b) a curve
        b - the plot bends
        a curve fits better.
    """),
    ("meaning", "(a)", "the slope is positive\na The slope is positive"),
    ("meaning", "(c)", "no\nNo, since x was only observed"),
    ("meaning", "(d)", "β1<0"),
    ("meaning", None, "e\n2\na, b\nb or c\nb, or maybe c\nnot b\nb. No wait, c"),
    ("meaning", None, "b) The slope is positive\na straight line\nβ1 > 0"),
    ("true", "(a), (c)", """
        a, c
        C,A
        a c
        ac
        a; c
        a and c
        a og c
        a) & c)
        (a)(c)
        ["a", "c"]
        c("a", "c")
        a+c
        both a and c
        The slope is positive; No, since x was only observed
        a) The slope is positive, c) No, since x was only observed
    """),
    ("true", "(a), (b), (c), (d)", "all\nabcd"),
    ("true", "none of the options", "none\ningen"),
    ("true", None, "a or c\na-c\na, e\nbad\nall but a\na, not c\na, c and maybe d"),
)  # fmt: skip


@pytest.mark.parametrize(
    ("name", "typed", "read"), NUMBERS + INTERVALS + P_VALUES + LINES + DECISIONS + CHOICES
)
def test_an_answer_is_read_as_a_marker_would_read_it(name, typed, read):
    assert shown(answer(name, typed).reading) == read


@pytest.mark.parametrize(
    ("name", "typed", "value", "place", "figures"),
    [
        ("b1", "0.270", "0.27", "0.001", 3),
        ("b1", "1200", "1200", "1", 4),
        ("b1", "0.00", "0", "0.01", 0),
        ("b1", "2.70×10⁻³", "0.0027", "0.00001", 3),
        ("b1", "177/655", "177/655", "0", 15),
        ("r2", "27.0%", "0.27", "0.001", 3),
    ],
)
def test_a_number_keeps_the_digits_typed(name, typed, value, place, figures):
    assert answer(name, typed).reading == Number(Fraction(value), Fraction(place), figures)


def test_a_line_keeps_the_digits_of_each_coefficient():
    intercept, slope = (answer("b1", typed).reading for typed in ("0.70", "-0.2702"))
    assert answer("line", "y = 0.70 - 0.2702x").reading == FittedLine(intercept, slope)


def test_a_centre_and_margin_are_kept():
    numbers = (answer("b1", typed).reading for typed in ("0.27-0.030", "0.27+0.030", "0.27", "0.030"))
    assert answer("ci_b1", "0.27 ± 0.030").reading == Interval(*numbers)


def test_a_share_above_one_keeps_its_face_value_as_the_other_reading():
    assert shown(answer("r2", "1.027").other) == "1.027"
    assert answer("r2", "97.33 %").other is None


@pytest.mark.parametrize(
    ("typed", "limit"),
    [
        ("1" * 3000, "2000 characters"),
        ("1+" * 300 + "1", "500 characters"),
        ("(" * 60 + "1" + ")" * 60, "50 deep"),
        ("-" * 60 + "1", "50 deep"),
        ("1e401", "at most 400"),
        ("2^401", "at most 400"),
        ("(9^300)^300", "100 digits"),
    ],
    ids=range(7),
)
def test_a_refusal_names_the_limit(typed, limit):
    assert limit in str(answer("b1", typed).reading.cause)


@pytest.mark.parametrize(
    ("name", "typed", "expected"),
    [
        ("b1", "0.6274 kg weight loss per week", "0.6274"),
        ("b1", "0.6274 kg lower", "-0.6274"),
        ("pi_new", "2.957 to 3.395 kg loss", "[2.957, 3.395]"),
        ("ci_b1", "falls by 0.3 to 0.5", None),
    ],
)
def test_a_word_in_the_name_of_y_gives_no_sign(name, typed, expected):
    sheet = replace(SHEET, problems=(replace(SHEET.problems[0], y_names=("weight loss",)),))
    assert shown(answer(name, typed, sheet).reading) == expected
