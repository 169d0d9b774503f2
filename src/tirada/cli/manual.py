"""`--help` in the reader's language. It is worded only when asked for, so other runs start fast."""

from typing import Any

from tirada.language import Language, phrase, say


def word_help(root: Any, language: Language) -> None:
    """Describe the commands and their parameters, from the phrases under `usage`."""
    root.help = say(phrase("usage.command.tirada"), language)
    for name, command in root.commands.items():
        command.help = say(phrase(f"usage.command.{name}"), language)
        for parameter in command.params:
            key = f"{name}_file" if parameter.name == "file" else parameter.name
            parameter.help = say(phrase(f"usage.parameter.{key}"), language)
