"""Receiving uploaded files under the names that they came with."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

from django.conf import settings
from django.core.files.move import file_move_safe
from django.core.files.uploadedfile import TemporaryUploadedFile, UploadedFile
from django.core.files.uploadhandler import TemporaryFileUploadHandler
from django.http import HttpRequest

LONGEST_NAME_BYTES = 200
NOT_ON_WINDOWS = re.compile(r'[<>:"/\\|?*\x00-\x1f]|[. ]$')
DEVICE_NAME = re.compile(r"^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[0-9¹²³])(?= *(?:\.|$))", re.IGNORECASE)


class ClosingUploadHandler(TemporaryFileUploadHandler):
    """Uploads are taken by path. Held open, a folder of them would use up the files that a process may have open."""

    def file_complete(self, file_size: int) -> UploadedFile | None:
        upload = super().file_complete(file_size)
        cast(Any, upload).file.file.close()  # closing the wrapper around it would delete it
        return upload


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as folder:
        yield Path(folder)


def storable_name(name: str) -> str:
    """One that every system can hold, since a backup may be restored on another."""
    name = name.encode()[-LONGEST_NAME_BYTES:].decode(errors="ignore")
    return DEVICE_NAME.sub(r"_\g<0>", NOT_ON_WINDOWS.sub("_", name))


def received(request: HttpRequest, field: str, scratch: Path) -> list[Path]:
    """Move a field's files into `scratch`. Django has already cut each name down to its last part."""
    paths = []
    for upload in cast(list[TemporaryUploadedFile], request.FILES.getlist(field)):
        paths.append(Path(tempfile.mkdtemp(dir=scratch)) / storable_name(str(upload.name)))
        file_move_safe(upload.temporary_file_path(), str(paths[-1]))
        upload.close()
    return paths
