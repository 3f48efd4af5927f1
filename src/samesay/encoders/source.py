"""Where an encoder's files come from: a folder, or the Hugging Face cache, filled on first use."""

import errno
import hashlib
import os
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from pathlib import Path

from samesay.errors import ModelError

# Unless told not to, the client reports on each download and on the programs around it.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS, errno.EACCES)
_REVISION = re.compile(r"\w[\w.-]*")


@dataclass(frozen=True)
class FolderSource:
    folder: Path

    def __str__(self) -> str:
        return str(self.folder)

    def find(self, name: str) -> Path | None:
        path = self.folder / name
        return path if path.is_file() else None

    def identify(self, files: list[Path]) -> str:
        """A folder can change under its name, so only its content identifies it."""
        digest = hashlib.sha256()
        for path in files:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()


@dataclass(frozen=True)
class HubSource:
    repository: str
    revision: str

    def __post_init__(self) -> None:
        # Both become parts of a path.
        if not _HUB_ID.fullmatch(self.repository) or not _REVISION.fullmatch(self.revision):
            raise ValueError(f"{self.repository!r:.80} at {self.revision!r:.80} is no Hugging Face model")

    def __str__(self) -> str:
        return self.repository

    @classmethod
    def latest(cls, repository: str) -> "HubSource":
        """The revision in the cache or, if there is none, the newest."""
        if not _HUB_ID.fullmatch(repository):
            raise ModelError(
                f"No model '{repository}': it is not a folder, a Hugging Face id such as 'owner/name', "
                "or one of fast, accurate, structure and blend."
            )
        config = cls(repository, "main").find("config.json")
        if config is None:
            raise ModelError(f"{repository} has no config.json, so it is not a transformer encoder.")
        return cls(repository, config.parent.name)

    def find(self, name: str) -> Path | None:
        """The cached file, downloaded if need be. The cache also remembers which files do not exist."""
        from huggingface_hub.constants import HF_HUB_CACHE

        # Looked up by the cache's documented layout, since importing the client takes longer than a score.
        cache = Path(HF_HUB_CACHE) / f"models--{self.repository.replace('/', '--')}"
        branch = cache / "refs" / self.revision
        commit = branch.read_text().strip() if branch.is_file() else self.revision
        if (cached := cache / "snapshots" / commit / name).is_file():
            return cached
        if (cache / ".no_exist" / commit / name).is_file():
            return None
        return self._download(name, cache)

    def _download(self, name: str, cache: Path) -> Path | None:
        from huggingface_hub import errors, hf_hub_download, hf_hub_url

        try:
            _try_connection(hf_hub_url(self.repository, "config.json", revision=self.revision))
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.GatedRepoError as error:
            raise ModelError(
                f"{self.repository} is gated. Accept its terms on Hugging Face, and set HF_TOKEN."
            ) from error
        except errors.RepositoryNotFoundError as error:
            raise self._no_such_model() from error
        except errors.RevisionNotFoundError as error:
            raise ModelError(f"{self.repository} has no revision {self.revision} on Hugging Face.") from error
        except Exception as error:  # The client passes on whatever its HTTP library raises.
            if _status(error) == HTTPStatus.NOT_FOUND:
                return self._missing_on_a_mirror(name, cache)
            if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
                raise ModelError(
                    f"Cannot keep {self.repository} in {cache.parent}: {error.strerror}. "
                    "Set HF_HUB_CACHE to a folder that can take it."
                ) from error
            raise ModelError(
                f"{self.repository} is not in the cache {cache.parent}, and its {name} could not be "
                f"downloaded ({_cause(error)}). On a machine with a network, use the model once with "
                "HF_HUB_CACHE set to a new folder; bring that whole folder here, and set HF_HUB_CACHE to it "
                "(docs/install.md). The model 'structure' needs no download."
            ) from error

    def _missing_on_a_mirror(self, name: str, cache: Path) -> Path | None:
        """A mirror's plain 404 does not say whether the file or the whole model is missing."""
        if name == "config.json" or not self.find("config.json"):
            raise self._no_such_model()
        marker = cache / ".no_exist" / self.revision / name
        with suppress(OSError):
            marker.parent.mkdir(parents=True, exist_ok=True)
            marker.touch()
        return None

    def _no_such_model(self) -> ModelError:
        return ModelError(
            f"No model '{self.repository}': it is not a folder, and Hugging Face has no such model "
            "or wants a login for it (HF_TOKEN)."
        )

    def identify(self, files: list[Path]) -> str:
        return f"{self.repository}@{self.revision}"


@cache
def _try_connection(url: str) -> None:
    """With no network, fail at once. A download would retry for 23 seconds, or for minutes if unanswered."""
    from huggingface_hub import constants, errors, get_hf_file_metadata

    with suppress(errors.HfHubHTTPError):
        get_hf_file_metadata(url, timeout=constants.HF_HUB_ETAG_TIMEOUT)


def _status(error: BaseException) -> int | None:
    """The client wraps most failures in one type."""
    return getattr(getattr(error.__cause__ or error, "response", None), "status_code", None)


def _cause(error: BaseException) -> str:
    """Not its message, which may quote a signed address."""
    return f"HTTP status {status}" if (status := _status(error)) else type(error.__cause__ or error).__name__


Source = FolderSource | HubSource
