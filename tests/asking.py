"""Following a reader's questions, as a person who copies an option from the message would."""

import re
import shlex

from horsesense import InputError

OPTION = r"use --(\w+) ((?:'[^']*'|\"'\"|[^\s;'])+)"


def offered(error):
    """The options in a message, each as a keyword argument."""
    return [{name: shlex.split(value)[0]} for name, value in re.findall(OPTION, str(error))]


def results(read, depth, **options):
    """What `read` gives at once, or else all that it can by answering up to `depth` questions."""
    try:
        return [read(**options)]
    except InputError as error:
        answers = offered(error) if depth else []
    return [found for answer in answers for found in results(read, depth - 1, **options | answer)]
