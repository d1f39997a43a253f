"""Bayesian networks: load, edit, query and save them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pgmstudio.analysis.cases import compare_cases as compare_cases
    from pgmstudio.analysis.checks import run_checks as run_checks
    from pgmstudio.analysis.diagnosis import diagnose as diagnose
    from pgmstudio.analysis.explanation import explain as explain
    from pgmstudio.analysis.queries import joint as joint
    from pgmstudio.analysis.queries import most_probable as most_probable
    from pgmstudio.analysis.report import consultation_report as consultation_report
    from pgmstudio.analysis.report import model_report as model_report
    from pgmstudio.analysis.sensitivity import sensitivity as sensitivity
    from pgmstudio.analysis.sequences import sequence as sequence
    from pgmstudio.analysis.tuning import tune as tune
    from pgmstudio.data.binding import bind as bind
    from pgmstudio.errors import ImpossibleFindings as ImpossibleFindings
    from pgmstudio.errors import StudioError as StudioError
    from pgmstudio.formats import load as load
    from pgmstudio.formats import save as save
    from pgmstudio.graph.layout import unroll as unroll
    from pgmstudio.inference import compile as compile
    from pgmstudio.inference import query as query
    from pgmstudio.learning import fit as fit
    from pgmstudio.learning.sampling import sample as sample
    from pgmstudio.learning.structure.learning import learn as learn
    from pgmstudio.learning.structure.review import review as review
    from pgmstudio.learning.validation.prediction import predict as predict
    from pgmstudio.learning.validation.validating import validate as validate
    from pgmstudio.model import Case as Case
    from pgmstudio.model import Do as Do
    from pgmstudio.model import Network as Network
    from pgmstudio.model import Node as Node
    from pgmstudio.model import RuledOut as RuledOut
    from pgmstudio.model import Table as Table
    from pgmstudio.model.fields import markov_field as markov_field
    from pgmstudio.model.kinds.component import Component as Component
    from pgmstudio.model.kinds.diagnostic import DiagnosticTest as DiagnosticTest
    from pgmstudio.model.kinds.formula import Formula as Formula
    from pgmstudio.model.kinds.gate import Gate as Gate
    from pgmstudio.model.kinds.gaussian import Gaussian as Gaussian
    from pgmstudio.model.kinds.logit import Logit as Logit
    from pgmstudio.model.kinds.threshold import SoftThreshold as SoftThreshold
    from pgmstudio.model.kinds.threshold import Threshold as Threshold
    from pgmstudio.model.lattices import lattice as lattice

# Imported on first use, so that the window and `--help` do not wait for numba.
_HOMES = {
    "ImpossibleFindings": "errors",
    "StudioError": "errors",
    "load": "formats",
    "save": "formats",
    "compile": "inference",
    "query": "inference",
    "diagnose": "analysis.diagnosis",
    "joint": "analysis.queries",
    "most_probable": "analysis.queries",
    "bind": "data.binding",
    "fit": "learning",
    "learn": "learning.structure.learning",
    "review": "learning.structure.review",
    "predict": "learning.validation.prediction",
    "validate": "learning.validation.validating",
    "sample": "learning.sampling",
    "compare_cases": "analysis.cases",
    "run_checks": "analysis.checks",
    "Case": "model",
    "Do": "model",
    "consultation_report": "analysis.report",
    "model_report": "analysis.report",
    "explain": "analysis.explanation",
    "sensitivity": "analysis.sensitivity",
    "tune": "analysis.tuning",
    "sequence": "analysis.sequences",
    "Network": "model",
    "Node": "model",
    "RuledOut": "model",
    "Table": "model",
    "markov_field": "model.fields",
    "lattice": "model.lattices",
    "unroll": "graph.layout",
    "Component": "model.kinds.component",
    "DiagnosticTest": "model.kinds.diagnostic",
    "Formula": "model.kinds.formula",
    "Gate": "model.kinds.gate",
    "Logit": "model.kinds.logit",
    "Gaussian": "model.kinds.gaussian",
    "Threshold": "model.kinds.threshold",
    "SoftThreshold": "model.kinds.threshold",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'pgmstudio' has no attribute {name!r}")
    return getattr(import_module(f"pgmstudio.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
