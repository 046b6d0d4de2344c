"""The later lectures' results, cited by name in a text that leaves its notation to the shipped context."""

import pytest
from chalkcheck import check

CITATIONS = {
    "one-hypothesis": r"""# Generalisation
Let $h \in \mathcal{H}$. By Hoeffding's inequality,
$$\Pr_{S \sim D^n}[|\hat{R}_S(h) - R(h)| \ge \epsilon] \le 2 e^{-2 n \epsilon^2}.$$
""",
    "uniform-convergence": r"""# Agnostic learning
By uniform convergence,
$$\Pr_{S \sim D^n}[\exists h \in \mathcal{H} : |\hat{R}_S(h) - R(h)| \ge \epsilon]
\le 2 |\mathcal{H}| e^{-2 n \epsilon^2}.$$
""",
    "hoeffding": r"""# Hoeffding's inequality
Suppose that $X_1, \dots, X_m$ are independent. Let $\mu \in \mathbb{R}$.
Suppose that $0 \le X_i \le 1$ and $\mathbb{E}[X_i] = \mu$ for all $i \in [m]$.
By Hoeffding's inequality, $\Pr[\bar{X} - \mu \ge \epsilon] \le e^{-2 m \epsilon^2}$.
""",
    "sauer": r"""# The VC dimension
Suppose that $\forall K \in \mathcal{S} : |K| \le d$.
By Sauer's lemma, $|\mathcal{H}_x| \le \sum_{i=0}^d \binom{n}{i}$.
""",
    "perceptron": r"""# The perceptron
Suppose that $w_1 = 0$ and $\|u\| = 1$. Suppose also that $w_{t+1} = w_t + y_t x_t$ for all $t \in [T]$.
Suppose also that $y_t \langle w_t, x_t \rangle \le 0$ for all $t \in [T]$.
Suppose also that $\|x_t\| \le R$ for all $t \in [T]$.
Suppose also that $y_t \langle u, x_t \rangle \ge \gamma$ for all $t \in [T]$.
By Novikoff's theorem, $T \le R^2 / \gamma^2$.
""",
    "adaboost": r"""# Boosting
Suppose that $F(1, i) = 0$ for all $i \in [m]$.
Suppose also that $F(t + 1, i) = F(t, i) + \alpha_t h(t, i)$ for all $t \in [T]$ and $i \in [m]$.
Suppose also that $r_t Z(t) = \sum_{i=1}^m e^{-y_i F(t, i)} \mathbb{1}[h(t, i) \ne y_i]$ for all $t \in [T]$.
Suppose also that $0 < r_t \le 1/2 - \gamma$ for all $t \in [T]$.
Suppose also that $\alpha_t = \frac12 \ln \frac{1 - r_t}{r_t}$ for all $t \in [T]$.
By AdaBoost's training error bound, $\frac1m \sum_{i=1}^m \mathbb{1}[y_i F(T + 1, i) \le 0] \le e^{-2 \gamma^2 T}$.
""",
    "sgd": r"""# Stochastic gradient descent
Suppose that $f$ is convex and differentiable.
Suppose also that $w_1 = 0$. Suppose also that $w_{t+1} = w_t - \eta g_t$ for all $t \in [T]$.
Suppose also that $\mathbb{E}[g_t \mid w_t] = \nabla f(w_t)$ for all $t \in [T]$.
Suppose also that $\mathbb{E}[\|g_t\|^2] \le G^2$ for all $t \in [T]$.
By the SGD convergence theorem, $\mathbb{E}[f(\bar{w})] - f(u) \le \frac{\|u\|^2}{2 \eta T} + \frac{\eta G^2}{2}$.
""",
}


@pytest.mark.parametrize("name", CITATIONS)
def test_a_result_is_cited_in_the_lectures_notation(tmp_path, name):
    (tmp_path / "notes.md").write_text(CITATIONS[name])
    [step] = check(tmp_path / "notes.md", "lecture").documents[0].steps
    assert (step.verdict, bool(step.cited)) == ("proved", True), step.message
