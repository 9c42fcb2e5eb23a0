"""Receiving uploaded files under the names that they came with."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

from django.conf import settings
from django.core.files.uploadedfile import TemporaryUploadedFile
from django.http import HttpRequest

LONGEST_NAME_BYTES = 200


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder)


def received(request: HttpRequest, field: str, scratch: Path) -> list[Path]:
    """Move a field's files into `scratch`. Django has already cut each name down to its last part."""
    paths = []
    for upload in cast(list[TemporaryUploadedFile], request.FILES.getlist(field)):
        name = str(upload.name).encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore")
        paths.append(Path(tempfile.mkdtemp(dir=scratch)) / name)
        shutil.move(upload.temporary_file_path(), paths[-1])
        upload.close()
    return paths
