from .errors import UsageError as UsageError, WhosehandError as WhosehandError
from .metrics.bootstrap import Difference as Difference, Interval as Interval, Support as Support
from .calibration.verdicts import SearchErrors as SearchErrors
from .metrics.measures import Measures as Measures
from .progress import Cancelled as Cancelled
from .readers.records import (
    Division as Division,
    Document as Document,
    Omission as Omission,
    Problem as Problem,
)
from .readers.sources.uploads import Upload as Upload, UploadedFile as UploadedFile
from .reports.case.page import render as render
from .reports.case.writing import (
    render_word as render_word,
    write_figure as write_figure,
    write_report as write_report,
)
from .reports.corpus.exports import write_edges as write_edges, write_newick as write_newick
from .reports.corpus.page import render_page as render_page, write_page as write_page
from .reports.corpus.plots import write_plot as write_plot
from .results import (
    CaseSummary as CaseSummary,
    CorpusProblem as CorpusProblem,
    CorpusSummary as CorpusSummary,
    Feature as Feature,
    GroupCalibration as GroupCalibration,
    GroupSummary as GroupSummary,
    Result as Result,
    Run as Run,
    RunRecord as RunRecord,
    StoredText as StoredText,
    TableSize as TableSize,
)
from .research.audit import Fault as Fault
from .casework.background.records import (
    BackgroundSummary as BackgroundSummary,
    GenreSummary as GenreSummary,
)
from .casework.findings import (
    Claim as Claim,
    Errors as Errors,
    Evidence as Evidence,
    Finding as Finding,
    FirstPass as FirstPass,
    Location as Location,
    Outcome as Outcome,
    OwnTrials as OwnTrials,
    Pair as Pair,
    Parallel as Parallel,
    RankValidation as RankValidation,
    Rolling as Rolling,
    Tally as Tally,
    Trait as Trait,
    Segment as Segment,
    Validation as Validation,
    Window as Window,
)
from .casework.habits.records import (
    Explanation as Explanation,
    Habit as Habit,
    Quotation as Quotation,
)
from .casework.case import Case as Case, Heading as Heading, Replay as Replay
from .casework.classes import (
    Assignment as Assignment,
    ClassSummary as ClassSummary,
    ClassText as ClassText,
    Register as Register,
    Submission as Submission,
    Term as Term,
)
from .casework.request import (
    Account as Account,
    Exhibit as Exhibit,
    Request as Request,
    RoleAccount as RoleAccount,
    SourceFile as SourceFile,
    Unread as Unread,
)
from .casework.statement import Statement as Statement
from .casework.crowd_cases import Links as Links, Screen as Screen
from .exploration.records import (
    AuthorResult as AuthorResult,
    Classification as Classification,
    ClassifiedWork as ClassifiedWork,
    Clusters as Clusters,
    Contrast as Contrast,
    Distances as Distances,
    Entry as Entry,
    Exploration as Exploration,
    Fork as Fork,
    Line as Line,
    Loading as Loading,
    Map as Map,
    Marker as Marker,
    Placement as Placement,
    Tree as Tree,
)
from .research.papers.tables import PaperTable as PaperTable
from .tabular import Record as Record, Table as Table
from .verifiers.base import Scorer as Scorer, Verifier as Verifier
from .workspace.additions import Ingested as Ingested
from .workspace.cases.claimants import Matching as Matching
from .workspace.cases.sources import CorpusName as CorpusName
from .workspace.conditions import Conditions as Conditions
from .workspace.context import Place as Place
from .workspace.evaluation import Evaluation as Evaluation
from .workspace.exploration import ReadingOptions as ReadingOptions, WordOptions as WordOptions
from .workspace.facade import Workspace as Workspace, open as open
from .workspace.maintenance import DatabaseInfo as DatabaseInfo, Removal as Removal
from .workspace.matrix import MatrixCell as MatrixCell
from .workspace.impostors.sets import Collected as Collected, HarvestOptions as HarvestOptions
from .workspace.preview import (
    Preview as Preview,
    ReadFile as ReadFile,
    ReadText as ReadText,
    Selection as Selection,
    Sender as Sender,
    TableColumns as TableColumns,
)
from .workspace.problems import Made as Made
from .workspace.runs.outside import IngestedAnswers as IngestedAnswers
from .workspace.runs.run import RunSummary as RunSummary
from .workspace.runs.sweep import Choice as Choice, Sweep as Sweep, SweepCell as SweepCell

__version__: str
from .workspace.runs.options import RunOptions as RunOptions
from .casework.request import Shortlist as Shortlist
from .readers.sources.uploads import EarlierTexts as EarlierTexts, Renaming as Renaming
from .workspace.cases.places import Surrounding as Surrounding
from .workspace.drafts.draft import Draft as Draft
from .workspace.drafts.reopening import Reopened as Reopened
from .workspace.holdings import Held as Held
