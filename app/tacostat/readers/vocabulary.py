"""The words by which headers and labels state their role, mostly in English, Spanish and Portuguese."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from typing import Literal, TypeVar

from tacostat.readers.plan import Role
from tacostat.results import known_direction
from tacostat.results.names import are_test_functions, problem_name

Answer = TypeVar("Answer")

_WORD = re.compile(r"[^\W_]+")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")
_CORNER = re.compile(r"([^\\/]+)[\\/]([^\\/]+)")
_REMARK = re.compile(r"(?<=\w) ?[(\[][^()\[\]]{6,}[)\]]$")
_NAMESPACE = re.compile(r"^(?:params?|config|cfg|args|tags|summary|metrics)[./_](?=..)", re.I)


class _Memo(dict[str, Answer]):
    """A function's answers for short texts only, so that no long cell stays in memory."""

    def __init__(self, function: Callable[[str], Answer]) -> None:
        self.function = function

    def __missing__(self, text: str) -> Answer:
        answer = self.function(text)
        if len(self) > 1024:
            self.clear()
        if len(text) < 40:
            self[text] = answer
        return answer


def _memoised(function: Callable[[str], Answer]) -> Callable[[str], Answer]:
    return _Memo(function).__getitem__


@_memoised
def plain(text: str) -> str:
    """Give lower-case words without accents: `ExecutionId`, `execution_id` and `Execution ID` are one."""
    text = text[:100]
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    return " ".join(_WORD.findall(_HUMP.sub(" ", text).lower()))


as_problem = _memoised(problem_name)


def _one_of(pattern: str) -> Callable[[str], bool]:
    compiled = cache(lambda: re.compile(pattern))  # On first use: a command pays for each at start-up.
    return _memoised(lambda text: compiled().fullmatch(plain(text)) is not None)


_ROLES: dict[Role, str] = {
    "algorithm": "algs?|algos?|algorithms?|algorit(?:mo|hme|hmus)s?|methods?|met(?:odo|hode)s?|classifiers?|clf"
    "|cla(?:s|ss)ificador(?:es)?|models?|modelos?|optimi[sz]ers?|optimizador|solvers?|approach|technique|tecnica"
    "|estimator|regressor|learner|(?:meta)?heur(?:istica?)?|agent|variante?|scheme|framework|planner|abordagem|算法|模型|方法"
    "|алгоритм|метод|модель",
    "problem": "problems?|problem[ae]s?|prob|(?:test |benchmark )?functions?|fun(?:cion(?:es)?|cao|ktion)|func?|fn|fid"
    "|data ?sets?|data|datos|conjunto(?: de datos)?|base de datos|database|(?:test |problem )?instances?|instancia"
    "|inst|instanz|benchmark|task|tarea|env|environment|entorno|game|(?:test )?case|caso|scenario|escenario|objf"
    "|objective function|函数|测试函数|数据集|问题|функция|задача",
    "run": "run|ejecucion|execucao|execution|corrida|seed|random (?:seed|state)|semilla|semente|trial|rep|repeat"
    "|repetition|repeticion|replicate|replication|replica|intento",
    "fold": "(?:cv |k |outer )?fold|pliegue|particion|partition",
    "resample": "resample|remuestreo",
    "metric": "metrics?|metrica|measure|medida|(?:quality )?indicator|indicador",
    "dimension": "dims?|dimensions?|dimensiones|dimensao|dimensionality|n ?dims?|n ?vars?",
    "milestone": "milestones?|hitos?|checkpoint",
    "statistic": "stats?|statistics?|estadistic[oa]",
}
_ROLE = re.compile(
    "(?:(?:id|key|name|no|n|num|nombre|numero)(?: del?| of)? )?(?:"
    + "|".join(f"(?P<{role}>{words})" for role, words in _ROLES.items())
    + ")(?: ?(?:name|id|no|number|num|index|idx))?"
)
_COUNT_OF = re.compile(r"(?:n|num|number of|no of) \w+s")


@_memoised
def role_of(header: str) -> Role | None:
    """Return the role that a header names."""
    words = plain(_NAMESPACE.sub("", _REMARK.sub("", header)))
    match = _ROLE.fullmatch(words)
    if match is None and (corner := _CORNER.fullmatch(header)) and role_of(corner[2]):
        return role_of(corner[1])  # `Problem\Algorithm` names the rows first.
    role = next(role for role in _ROLES if match[role]) if match else None
    return None if role != "dimension" and _COUNT_OF.fullmatch(words) else role


@_memoised
def role_at_end(header: str) -> Role | None:
    """Return the role of a column of names with a header such as `Ensemble method` or `model_type`."""
    words = plain(header)
    if re.fullmatch(r"(\w+ )?(algorithm|method|model|solver|classifier)( ?type)?", words):
        return "algorithm"
    return "problem" if re.fullmatch(r"\w+ (data ?set|instance|problem)", words) else None


@_memoised
def numbered_role(label: str) -> Role | None:
    """Return the role that a label such as `dataset3` or `Algorithm 2` names."""
    return role_of(label.rstrip("0123456789")) if label[-1:].isdigit() else None


is_function_header = _one_of(r"(id )?(function|funcion|func?|fn|f)( ?(id|no|number|num))?")
is_index_header = _one_of(r"|index( \d+)?|indice|idx|id|no|nr|num|row|fila|level \d")
_COUNTER = "( (count|counter|no|num|number|idx|index|used))?"
is_evaluations_header = _one_of(
    rf"(n |num |max )?(f(unc|unction)? ?)?(evaluations?|evaluaciones|evals?|n?fes?|nfev){_COUNTER}|budget|presupuesto"
)
is_budget_header = _one_of(r"max ?(evals?|evaluations|n?fes?|iter(ation)?s?|time)|(.* )?budget|time ?limit( s)?|cutoff")
is_unit_header = _one_of(r"((time|memory) )?units?|unidad(es)?")
is_training_size = _one_of(r"(n |num )?train(ing)?( set)? (size|samples|examples)|(n|num) train")
"""Such sizes are mostly points on one learning curve, and then no independent problems."""
is_iteration_header = _one_of(rf"(iter|iterations?|iteracion(es)?|iteracao|round){_COUNTER}")
is_step_header = _one_of(
    rf"(gen|generations?|generacion|epochs?|epoca|episode|frames?|xs|(global |env |time ?)?steps?){_COUNTER}"
)
is_split_header = _one_of(r"(cv |outer )?split( ?(id|no|index|idx))?|cv( ?(id|index|idx|iter))?")
is_list_of_folds = _one_of(r"(cv )?folds|(.* )?per fold|(cv|fold) (scores|results|accuracies|errors)")
is_date = _one_of(r"(19|20)\d\d [01]\d [0-3]\d([ t]\d\d .*)?")
is_placeholder = _one_of(r"(var|v|x|col|column|columna|field|unnamed) ?\d+")


@_memoised
def is_number(label: str) -> bool:
    """Tell whether a label is blank, a bare number, or a program's name for one."""
    return not label or label.lstrip("-").replace(".", "", 1).isdecimal() or is_placeholder(label)


@_memoised
def is_function(label: str) -> bool:
    """Tell whether a label names a numbered or well-known test function."""
    return are_test_functions([label])


def are_functions(labels: Sequence[str]) -> bool:
    return 2 * sum(map(is_function, labels)) > len(labels)


is_remark_header = _one_of(
    r"notes?|notas?|comments?|comentarios?|remarks?|observaciones|description|date|fecha|(time ?stamp|date ?time)"
    r"|host(name)?|(best )?(solution|solucion|position)|url|uuid|hash|commit"
)
is_reference_header = _one_of(
    r"bks|bkv|best known( (solution|value|cost|result|objective))?|(known |global )?(optimum|optimo)( value)?"
    r"|(known optimal|optimal (value|cost))|f ?opt"
)
may_describe = _one_of(
    r"opt|optimal|lb|ub|(lower|upper)( bound)?|bound|f ?min|ref|reference|target|year"
    r"|(param(eter)?s|[gm]?flops|[gm]?macs|fps)( [kmgb])?"
)
"""A header among names that may hold a bound or a property instead. It only raises a question."""
is_interval_end = _one_of(r"(.* )?(ci ?(95)?( ?(lo|hi|low|high))?|lower|upper|se|err|stderr)( ?(95|ci|bound))?")
_is_size = _one_of(
    r"(n|num|no|nb|number of) .+|.* (size|len|length|count)|size|tamano|radius|nodes|nodos|edges|aristas|vertices|jobs"
    r"|machines|maquinas|cities|ciudades|items|features|attributes|atributos|attrs?|classes|clases|samples|instances"
    r"|examples|ejemplos|rows|columns|length|density|capacity|objectives|n ?obj|variables|vars|noise"
    r"|runs|repeats|horizon"
)
_is_setting = _one_of(
    r"(pop|population|swarm|batch) ?size|pop|population|(tamano (de )?)?poblacion|np|cr|lr|learning rate|dropout"
    r"|weight decay|(mutation|crossover)( (rate|prob|probability|type))?|.* options|kernel|operator|operador"
    r"|((algorithm|alg|algo|model|solver|method) )?(config(uration|uracion)?|settings?|version|strategy|estrategia"
    r"|(hyper ?)?param(eter|etro)?s?)"
)
is_data_split = _one_of(r"tra(in|ining)?|te?st|testing|val|valid(ation)?|dev|entrenamiento|prueba|validacion")
is_qualifier = _one_of(
    r"((tra(in|ining)?|te?st|val(id|idation)?|dev|eval|fit|score|predict|inference|final|ini[tc]ial|cpu|wall|run"
    r"|balanced|macro|micro|weighted|abs(olute)?|rel(ative)?|total|best|last|top ?\d|metrics?) ?)+"
)
"""A word that narrows a measure down, as in `test_accuracy`."""
is_value_header = _one_of(r"((metric|indicator) ?)?(values?|valor(es)?)|val|results?|resultados?|ys")
is_file_header = _one_of(r"file( ?name)?|arquivo|archivo|fichero|fichier|datei")
_is_measure = _one_of(
    r"(.* )?(scores?|fitness|objective|objetivo|performance|rendimiento|quality|calidad|values?|valor"
    r"|memory|duration|elapsed|distance|distancia|iterations|evals|nfev?|fes|время|стоимость|ошибка|точность)( .*)?"
    r"|cpu|\w+ result|obj|(best|final) ?[fy]|f ?(x|best|val)|gbest|par ?\d+|t( s| ms)?|.*(时间|误差|准确率|适应度).*"
)
is_effort = _one_of(
    r"(.* )?((run|cpu|wall)?time|tiempo|tempo|temps|seconds|secs?|duration|elapsed|latency|memory|iterations"
    r"|evaluations|evals|nfev?|fes|par ?\d+|время)( .*)?|t( s| ms)?"
)
"""A measure of what a run took, rather than of what it found."""


_is_f_score = _one_of(r"f1 (scores?|measure|macro|micro|weighted|test|val|train|mean|avg)( .*)?")


@_memoised
def is_size_header(header: str) -> bool:
    """Tell whether a header names a property of the instance, such as its number of nodes."""
    return (_is_size(header) and not _is_setting(header)) or re.match(r"\|\w\||#.", header) is not None


@_memoised
def is_setting_header(header: str) -> bool:
    """Tell whether a header names a setting of the algorithm."""
    return _is_setting(_NAMESPACE.sub("", header))


def direction_in(prose: str) -> Literal["min", "max"] | None:
    """Return the direction that a caption states, as `Higher is better` does, unless it states both."""
    words = re.findall(
        r"(higher|larger|bigger|greater|lower|smaller|less)(?: values?)?,? (?:is|are|the) better", prose.lower()
    )
    ways = {word in ("lower", "smaller", "less") for word in words}
    return None if len(ways) != 1 else "min" if ways.pop() else "max"


_heads_directions = _one_of(r"(.* )?(sense|direction|goal)|(objective|problem) type|sentido")
_is_higher = _one_of(r"(is )?max(imi[sz](e|ed|ation))?|(higher|greater)( is)? better")
_is_lower = _one_of(r"(is )?min(imi[sz](e|ed|ation))?|lower( is)? better")


def is_direction_header(header: str) -> bool:
    """Tell whether a column may say which way is better, as `sense` and `maximize` do."""
    return _heads_directions(header) or _is_higher(header) or _is_lower(header)


def direction_of_label(header: str, label: str) -> Literal["min", "max"] | None:
    """Return the direction that a label of such a column states: `max`, or `True` under `maximize`."""
    word = header if is_flag(label) else label
    if not (_is_higher(word) or _is_lower(word)):
        return None
    return "max" if _is_higher(word) != is_failure(label) else "min"


def may_be_steps(header: str) -> bool:
    return is_step_header(header) or is_iteration_header(header) or is_evaluations_header(header)


def stated_direction(header: str) -> Literal["min", "max"] | None:
    """Return the direction that an arrow in a header gives."""
    return "max" if "↑" in header or "uparrow" in header else "min" if "↓" in header or "downarrow" in header else None


@_memoised
def is_known_measure(header: str) -> bool:
    """Tell whether a header names a measure whose direction is plain."""
    return (known_direction(header[:100]) or stated_direction(header)) is not None


@_memoised
def is_measure(header: str) -> bool:
    """Tell whether a header names a result. `F1` is left to its neighbours, since it may be a function."""
    return (
        (not is_function(header) or _is_f_score(header))
        and plain(header).count(" ") < 8
        and not is_budget_header(header)
        and (is_known_measure(header) or is_value_header(header) or _is_measure(header))
    )


_is_percentile = _one_of(r"p ?(25|50|75|90|95|99|99 ?9)")
_is_f_beta = _one_of(r"f ?(0 5|1|2)")


def are_one_family_of_measures(labels: Sequence[str]) -> bool:
    """Tell whether labels are percentiles or F-scores, as `p50, p99` and `F1, F0.5` are. One may be a problem."""
    return 1 < len(labels) < 8 and (
        all(map(_is_percentile, labels)) or (all(map(_is_f_beta, labels)) and any("." in label for label in labels))
    )


_NAMED_METRIC = re.compile(
    r"(?<![^\W_])(?:(?:balanced[ _-]?)?accurac(?:y|ies)|acc|balacc|exactitud|au(?:ro|pr)?c|kappa|mcc|bleu|nmi"
    r"|f1[ _-]?score|hv|hypervolume|igd\+?|r?mse|mape|log[ _-]?loss|(?:run|fit|cpu)time"
    r"|(?:success|win)[ _-]?rates?|speed[ _-]?ups?|psnr|ssim|ndcg|throughput"
    r"|(?:rewards?|returns?)(?= (?:per|over|on|across) ))(?![^\W_])",
    re.I,
)
_ORDINARY_METRIC = re.compile(
    r"(?<![^\W_])(?:errors?|costs?|roc|mae|(?<!\d[ _-])times?|tiempos?|rewards?|returns|makespan)"
    r"(?=(?:[ _-]+(?:results?|table))?$)",
    re.I,
)


def metric_in(text: str) -> re.Match[str] | None:
    """Find the one metric that a title or file name mentions. Ordinary words count only at the end of a short one."""
    found = {match[0].casefold(): match for match in _NAMED_METRIC.finditer(text)}
    if not found and len(plain(text).split()) < 5 and (match := _ORDINARY_METRIC.search(text)):
        return match
    return next(iter(found.values())) if len(found) == 1 else None


STATISTICS = {
    "mean": "mean|means|avg|ave|average|media|promedio|moyenne|mittelwert|均值|平均值?|среднее",
    "median": "median|mediana|中位数",
    "best": "best|mejor|melhor|min|minimum|minimo|最优值?|最小值",
    "worst": "worst|peor|pior|max|maximum|maximo|最差值?|最大值",
    "spread": "stds?|sd|st ?dev|std dev|standard deviation|deviation|sem|std ?err|var|variance|varianza|iqr|σ"
    "|ci ?(95)?|desv(io|iacion)?( (tip|tipica|est|estandar|std|padrao))?"
    "|ranks?|ranking|rango|p ?val(ue|or)s?|sig|标准差|方差",
}
_PLUS_MINUS = ("±", "+/-")
_STATISTIC = re.compile("|".join(f"(?P<{name}>{words})" for name, words in STATISTICS.items()))


@_memoised
def statistic_of(text: str) -> str | None:
    """Return the statistic that a label names. `spread` stands for all that describes a result without being one."""
    match = _STATISTIC.fullmatch("sd" if text in _PLUS_MINUS else plain(text))
    return match.lastgroup if match else None


@_memoised
def mentions_statistic(label: str) -> bool:
    """Tell whether a label may be a statistic, or start or end with one. Most labels are ruled out so."""
    words = ["sd"] if label in _PLUS_MINUS else plain(label).split()
    return any(_STATISTIC.fullmatch(" ".join(part)) for n in (1, 2, 3) for part in (words[:n], words[-n:]))


_is_summary = _one_of(
    r"((grand|overall|total|final|friedman|no|num|number|mean|avg|av|average|sum)( of)? )*"
    r"(totals?|totales|sum|suma|summary|resumen|overall|all|count|mean|avg|average|best|ranks?|rankings?|wins?|losses"
    r"|loss|lose|ties?|draws?|victorias)( (count|rank|accuracy|error|time|values?|std|sd|all|overall))?"
    r"|(rango|ranking) (medio|promedio)|(media|promedio|total) (total|general)|w ?[tdl] ?[tdl]|friedman|wilcoxon"
    r"|wins? (ties?|draws?|loss(es)?) (ties?|draws?|loss(es)?)"
    r"|(geo|geometric|arithmetic|harmonic|weighted) ?(mean|average)"
    r"|(mean|avg|average) (.* )?(over|on|of|across) .*|(1st|first) count|improv(ement)?( (over|vs) .*)?"
    r"|diff(erence)?|diferencia|δ"
)
_TALLY = re.compile(r"[-+=≈~−] ?/ ?[-+=≈~−] ?/ ?[-+=≈~−]|\d+ ?/ ?\d+ ?/ ?\d+|[+=≈~]")


may_sum_up = _one_of(
    r"(avg|average|mean|median|total|subtotal|overall|geo ?mean|media|promedio|moy|moyenne|gesamt|summe|toplam|итого"
    r"|合计|总计|wins?|friedman|wilcoxon|t test|p value)( .*)?|.* (avg|average|total|subtotal|rank|wins)|sum \d+"
)
"""A label such as `Avg. (small)`, which may also be a name. It only raises a question."""


def is_tally(text: str) -> bool:
    return _TALLY.fullmatch(text) is not None


@_memoised
def is_summary(label: str) -> bool:
    """Tell whether a label says that it sums up the others, as `Mean` and `+/-/=` do."""
    return not label[-1:].isdigit() and (_is_summary(label) or statistic_of(label) is not None or is_tally(label))


is_status_header = _one_of(r"((run|exit|solver|solve|termination) ?)?(status|state|condition)|estado|outcome")
is_code_header = _one_of(r"(exit|return|error|status) ?code|((run|exit|solver|solve) ?)?status")
"""Numbers under it say how a run ended."""
is_error_header = _one_of(r"(error|exception|failure)( (message|msg|type|reason))?|traceback")
is_success_header = _one_of(r"(is )?(found|feasible|valid|ok|finished|completed)")
is_target_header = _one_of(r"(is )?(solved|success(ful)?|converged|optimal|correct|verified)")
"""Such a flag says whether the time is that of a finished search. The value found is a result either way."""
is_failure_header = _one_of(r"(is )?(time ?out|timed out|mem ?out|failed|crashed)")
is_failure = _one_of(
    r"(time|mem|memory) ?(out|limit)( exceeded| reached)?|timed out|out of (memory|time)|fail(ed|ure)?|error|err"
    r"|crash(ed)?|killed|abort(ed)?|oom|oot|dnf|[tm]le|[tm] ?o|unsolved|not applicable|false|no|div 0"
)
is_flag = _one_of(r"true|false|yes|no")
is_success = _one_of(
    r"ok|success(ful)?|succeeded|solved|optimal|finished|completed?|done|converged|feasible|(un)?sat(isfiable)?|true|yes"
)

# These two only put a question's choices in order, or bear on whether it is asked. They never give a role.
resembles_problem = _one_of(
    r"(p|prob|problem|problema|ds|data ?set|set|inst|instance|instancia|task|case) ?\d+( .*)?|.* (v\d|csv|txt|tsp|dat)"
    r"|(.* )?(iris|wine|glass|ecoli|yeast|sonar|ionosphere|diabetes|pima|abalone|adult|vehicle|vowel|breast|heart"
    r"|hepatitis|australian|digits|mnist|cifar ?\d*|imagenet|berlin52|eil\d+|kro ?[a-e]\d+|cartpole|hopper)( .*)?"
)
resembles_algorithm = _one_of(
    r"(a|alg|algo|algorithm|algoritmo|method|metodo|model|modelo|clf|classifier|solver) ?(\d+|(?<= )[a-z])"
    r"|(.* )?(j?de|jade|sade|l?shade|jso|[a-z]{0,4}pso|ga|sa|aco|abc|gwo|woa|tlbo|cma ?es|nsga ?i*|moea ?d?"
    r"|spea2|ils|grasp|vns|tabu|greedy|random ?(search|forest)|sv[mcr]|rf|\d?k?nn|mlp|cnn|lstm|c4 5|j48"
    r"|cart|naive bayes|nb|lda|xgb(oost)?|lightgbm|catboost|adaboost|logistic regression|decision tree"
    r"|resnet\d*|bert|ppo|dqn|sac|adam|sgd|baseline|ours|proposed|proposal|propuesta)( .*)?"
)

_RUN = re.compile(
    rf"(?:(?P<run>{_ROLES['run']}|r)|(?P<fold>{_ROLES['fold']}|split)|(?P<resample>resample)) ?(?P<n>\d+)( (?P<m>\d+))?"
)
_REPEATED_FOLD = re.compile(r"fold ?(?P<fold>\d+) ?rep(?:eat)? ?(?P<rep>\d+)|rep(?:eat)? ?(\d+) ?fold ?(\d+)")


@_memoised
def numbered_run(text: str) -> tuple[Role, str] | None:
    """Return the kind and number of `Run 3`, `seed_42` or `fold0`. That of `Fold02.Rep01` is `1/2`."""
    if (match := _RUN.fullmatch(plain(text))) and (match["fold"] or not match["m"]):
        number = "/".join(str(int(part)) for part in match.group("n", "m") if part)
        return "fold" if match["fold"] else "resample" if match["resample"] else "run", number
    if match := _REPEATED_FOLD.fullmatch(plain(text)):
        return "fold", f"{int(match['rep'] or match[3])}/{int(match['fold'] or match[4])}"
    return None


DIMENSION = re.compile(
    r"(?<![^\W_])(?:(?:dimensi[oó]n|dim|d)[ _=:-]{0,3}(\d{1,6})"
    r"|(\d{1,6})[ _-]?(?:d|dims?|dimensions|dimensional|dimensiones))(?![^\W_])"
    r"|(?<=cec20\d\d[_-])(10|15|20|30|50|100)$",
    re.I,
)
MILESTONE = re.compile(r"(?:(?:milestone|hito|evaluations|evaluaciones)\W{0,3}|^(?=\d+%$))(\d+%?)(?![.,]?\d)", re.I)
_BUDGET = re.compile(r"(?P<unit>[a-z]*)[ _=]?(?P<number>\d+(?:\.\d+)?(?:e\+?\d{1,2})?) ?%?", re.I)


def dimension_in(text: str) -> int | None:
    """Return the one dimension that `D=30`, `30D` or `results_cec2017_30` states."""
    found = {int(match[match.lastindex or 0]) for match in DIMENSION.finditer(text)}
    return found.pop() if len(found) == 1 else None


@_memoised
def budget_in(label: str) -> tuple[float, str] | None:
    """Return the number and the unit of `1000`, `50%` or `Iter20`."""
    match = _BUDGET.fullmatch(label)
    if match is None:
        return None
    unit = match["unit"]
    counts = not unit or may_be_steps(unit)
    return (float(match["number"]), "%" if label.endswith("%") else unit) if counts else None


is_default_name = _one_of(
    r"((sheet|hoja|feuil|feuille|tabelle|planilha|folha|foglio|blad|arkusz|лист|sayfa|工作表|シート|book|libro"
    r"|table|tabla|untitled|data|datos|results?|resultados?|res|outputs?|out|salida|logs?|raw|all|runs|input|upload"
    r"|pasted|cells|export|summary|resumen|csv|txt|cec|errors?|experiments?|experimentos?|\d++) ?)*"
)
"""A name that a program or a habit gives. It is passed over only where a better one is at hand."""
