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
_REVISION = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*")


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
    def latest(cls, name: str) -> "HubSource":
        """The commit of `owner/name` or `owner/name@revision` in the cache, or else on the hub."""
        repository, at, revision = name.partition("@")
        if not _HUB_ID.fullmatch(repository) or (at and not _REVISION.fullmatch(revision)):
            raise ModelError(
                f"No model '{name}': it is not a folder, a Hugging Face id such as 'owner/name' or "
                "'owner/name@revision', or one of instant, fast, accurate, structure and blend."
            )
        config = cls(repository, revision or "main").find("config.json")
        if config is None:
            raise ModelError(f"{name} has no config.json, so it is not a transformer encoder.")
        return cls(repository, config.parent.name)

    def find(self, name: str) -> Path | None:
        """The cached file, downloaded if need be, or None if the model has no such file."""
        from huggingface_hub.constants import HF_HUB_CACHE

        # The client's own look-up takes ten times as long, as it first imports its HTTP library.
        snapshots = Path(HF_HUB_CACHE, f"models--{self.repository.replace('/', '--')}", "snapshots")
        if (cached := snapshots / self.revision / name).is_file():
            return cached
        if (found := self._cached(name)) is not None:
            return Path(found) if isinstance(found, str) else None
        return None if self._is_unlisted(name) else self._download(name)

    def _cached(self, name: str) -> object:
        """A path, None, or the client's sign for a file that is known not to exist."""
        from huggingface_hub import try_to_load_from_cache

        return try_to_load_from_cache(self.repository, name, revision=self.revision)

    def _is_unlisted(self, name: str) -> bool:
        """`hf download` keeps a list of the model's files, though an old client does not."""
        import huggingface_hub as hub

        if hasattr(hub, "get_cached_repo_tree"):
            with suppress(hub.errors.CachedRepoTreeNotFoundError):
                files = hub.get_cached_repo_tree(self.repository, revision=self.revision)
                return all(file.path != name for file in files)
        # Only a download of everything brings this file, and the weights are the last to arrive.
        whole = all(isinstance(self._cached(part), str) for part in (".gitattributes", "model.safetensors"))
        return whole and name.endswith(".json")

    def _download(self, name: str) -> Path | None:
        from huggingface_hub import constants, errors, hf_hub_download, hf_hub_url, snapshot_download

        try:
            _try_connection(hf_hub_url(self.repository, "config.json", revision=self.revision))
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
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
                # A mirror's plain 404 does not say whether the file or the whole model is missing.
                if self._cached(name) is None:
                    if name == "config.json" or not self.find("config.json"):
                        raise self._no_such_model() from error
                    with suppress(Exception):  # The list of files that this keeps spares the next request.
                        snapshot_download(
                            self.repository, revision=self.revision, allow_patterns="config.json"
                        )
                return None
            if isinstance(error, OSError) and error.errno in _CANNOT_WRITE:
                raise ModelError(
                    f"Cannot keep {self.repository} in {constants.HF_HUB_CACHE}: {error.strerror}. "
                    "Set HF_HUB_CACHE to a folder that can take it."
                ) from error
            raise ModelError(
                f"{self.repository} is not in the cache {constants.HF_HUB_CACHE}, and its {name} could not "
                f"be downloaded ({_cause(error)}). On a machine with a network, use the model once with "
                "HF_HUB_CACHE set to a new folder; bring that whole folder here, and set HF_HUB_CACHE to it "
                "(docs/install.md). The models 'instant', 'fast' and 'structure' need no download."
            ) from error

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
    response = getattr(error, "response", getattr(error.__cause__, "response", None))
    return getattr(response, "status_code", None)


def _cause(error: BaseException) -> str:
    """Not its message, which may quote a signed address."""
    return f"HTTP status {status}" if (status := _status(error)) else type(error.__cause__ or error).__name__


Source = FolderSource | HubSource
