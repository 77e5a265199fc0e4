"""The reader of stack files."""

from clusterguard.readers.project import holds_stack
from clusterguard.readers.reader import InputFile
from clusterguard.readers.stack import Stack


def recognises(file: InputFile) -> bool:
    return holds_stack(file.files, file.name)


def read(file: InputFile) -> Stack:
    return Stack.at(file.files, file.name)
