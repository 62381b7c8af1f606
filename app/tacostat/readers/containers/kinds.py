"""Files that are not read, told by their names or first bytes, and what to do with each."""

import re
from dataclasses import dataclass
from functools import lru_cache

from tacostat.readers.containers.skipped import SkipKind


@dataclass(frozen=True, slots=True)
class FileKind:
    description: str
    remedy: str
    names: str
    """A pattern for the end of the file's name."""
    signatures: tuple[bytes, ...] = ()
    skip: SkipKind = "unreadable"

    def reason(self, path: str) -> str:
        return f"{path} is {self.description}. {self.remedy}".strip()


_EXPORT = "Save the results as CSV."
DATABASE = FileKind("a SQLite database", "Export its table as CSV.", r"\.(sqlite3?|db)", (b"SQLite format 3\0",))
_KINDS = (
    FileKind(
        "a Python pickle, which can run code and is never opened",
        "Save the results as CSV, JSON or Parquet.",
        r"\.(pkl|pickle|pck|p|joblib|dill)",
        tuple(bytes([0x80, protocol]) for protocol in (2, 3, 4, 5)),
    ),
    DATABASE,
    FileKind("an R data file", "Save it with write.csv.", r"\.(rds|rda|rdata)", (b"RDX2", b"RDX3", b"X\n\0\0\0")),
    FileKind("an Arrow or Feather file", "Save it as Parquet or CSV.", r"\.(feather|arrow)", (b"ARROW1", b"FEA1")),
    FileKind("a data file of SPSS, Stata or SAS", _EXPORT, r"\.(sav|dta|sas7bdat)", (b"$FL2", b"<stata_dta>")),
    FileKind("an Apple Numbers document", "Export it as an Excel workbook.", r"\.numbers"),
    FileKind("a TensorBoard event file", "Download its curves as CSV.", r"^events\.out\.tfevents\..*"),
    FileKind("the binary log of a Weights & Biases run", "Sync it, and export the runs as CSV.", r"\.wandb"),
    FileKind(
        "an archive of a kind that is not read",
        "Pack the files as .zip or .tar.gz.",
        r"\.(7z|rar|zst|lz4)",
        (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd"),
    ),
    FileKind(
        "a placeholder of Git LFS, without the data", "Run git lfs pull.", r"(?!)", (b"version https://git-lfs.",)
    ),
    FileKind("a PDF document", "Give the table that it was made from.", r"\.pdf", (b"%PDF-",), "other"),
    FileKind("a document", "Paste its table instead.", r"\.(docx?|pptx?|od[tp]|rtf)", (b"{\\rtf",), "other"),
    FileKind(
        "a web page or XML",
        "Paste its table instead.",
        r"\.(html?|xml)",
        (b"<!DOCTYPE", b"<!doctype", b"<html", b"<?xml"),
        "other",
    ),
    FileKind(
        "a picture or a video",
        "",
        r"\.(png|jpe?g|gif|svg|eps|fig|bmp|tiff?|webp|ico|mp4|avi)",
        (b"\x89PNG", b"\xff\xd8\xff", b"GIF8"),
        "other",
    ),
    FileKind("a saved model", "", r"\.(pth?|ckpt|safetensors|onnx|keras|pb)", skip="other"),
    FileKind("a notebook", "Give its results as a file.", r"\.ipynb", skip="other"),
    FileKind(
        "a program",
        "",
        r"\.(pyc?|m|mlx|r|rmd|c|cpp|h|hpp|java|jar|class|jl|js|css|sh|bat|exe|so|dll|o|mex\w+)|^(make|docker)file",
        skip="other",
    ),
    FileKind(
        "a file of settings",
        "",
        r"\.(ya?ml|toml|ini|cfg|lock)|^requirements\.txt"
        r"|(^|[_.-])(config|configuration|args|h?params|hyperparameters|settings|meta|metadata|package)\.json",
        skip="other",
    ),
    FileKind(
        "documentation", "", r"\.(bib|sty|cls|bst|aux)|^(licen[cs]e|changelog|readme)(\.txt|\.rst)?", skip="other"
    ),
)
_BY_NAME = re.compile("|".join(f"(?P<k{number}>(?:{kind.names})$)" for number, kind in enumerate(_KINDS)), re.I)
_LITTER = frozenset({"Thumbs.db", "desktop.ini"})
_ZEROS = str.maketrans("123456789", "0" * 9)
_SIGNATURES = tuple(signature for kind in _KINDS for signature in kind.signatures)


def kind_by_name(name: str) -> FileKind | None:
    # A thousand logs differ only in their numbers, and no number before the ending matters.
    stem, dot, ending = name.rpartition(".")
    return _kind_by_name(stem.translate(_ZEROS) + dot + ending)


@lru_cache(maxsize=64)
def _kind_by_name(name: str) -> FileKind | None:
    match = _BY_NAME.search(name)
    return _KINDS[int(match.lastgroup[1:])] if match and match.lastgroup else None


def unread_kind(name: str) -> FileKind | None:
    """The kind of a file in a folder that is skipped for its name, without being opened."""
    return None if name == "mlflow.db" else kind_by_name(name)


def is_secondary(name: str) -> bool:
    """Whether it is a document or an HDF5 file, which beside other data is a write-up or a model."""
    return name.lower().endswith((".md", ".markdown", ".tex", ".h5", ".hdf5"))


def kind_by_content(data: bytes) -> FileKind | None:
    return next(kind for kind in _KINDS if data.startswith(kind.signatures)) if data.startswith(_SIGNATURES) else None


def is_litter(path: str) -> bool:
    """Whether it is what systems and editors leave behind, and nobody needs to be told about."""
    return any(
        (part.startswith((".", "~$", "__MACOSX", "__pycache__")) and part != "..") or part in _LITTER
        for part in path.split("/")
    )
