from . import (
    additions as additions,
    audit as audit,
    catalogue as catalogue,
    classification as classification,
    display as display,
    evaluation as evaluation,
    experiments as experiments,
    exploration as exploration,
    holdings as holdings,
    ingest as ingest,
    maintenance as maintenance,
    matrix as matrix,
    preview as preview,
    problems as problems,
)
from .cases.backgrounds import (
    show_background as show_background,
    train_background as train_background,
)
from .cases.casework import (
    attribute as attribute,
    edit_case as edit_case,
    link as link,
    replay as replay,
    screen as screen,
    show_case as show_case,
    verify as verify,
)
from .cases.places import surroundings as surroundings
from .cases.classes.keeping import (
    accept as accept,
    hold_back as hold_back,
    list_classes as list_classes,
    merge_students as merge_students,
    separate_student as separate_student,
    take_out as take_out,
    term as term,
)
from .cases.classes.screening import match_names as match_names, weigh_again as weigh_again
from .drafts.reopening import reopen as reopen
from .impostors.harvest import (
    harvest_impostors as harvest_impostors,
    harvest_queries as harvest_queries,
)
from .impostors.selection import select_impostors as select_impostors
from .runs.outside import ingest_answers as ingest_answers
from .runs.run import run as run
from .runs.sweep import sweep as sweep
