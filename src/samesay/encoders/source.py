"""Where an encoder's files come from: a folder, or the Hugging Face cache, filled on first use."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

from samesay.errors import ModelError

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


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
        from huggingface_hub import errors, hf_hub_download

        try:
            return Path(hf_hub_download(self.repository, name, revision=self.revision))
        except errors.RemoteEntryNotFoundError:
            return None
        except errors.RepositoryNotFoundError as error:
            raise ModelError(
                f"No model '{self.repository}': it is not a folder, and Hugging Face has no such model "
                "or wants a login for it."
            ) from error
        except Exception as error:  # The client passes on whatever its HTTP library raises.
            raise ModelError(
                f"{self.repository} is not in the cache, and its {name} could not be downloaded "
                f"({type(error).__name__}). Use the model once on a machine with a network, and copy "
                f"the folder {cache.name} from its Hugging Face cache into {cache.parent}. "
                "The model 'structure' needs no download."
            ) from error

    def identify(self, files: list[Path]) -> str:
        return f"{self.repository}@{self.revision}"


Source = FolderSource | HubSource
