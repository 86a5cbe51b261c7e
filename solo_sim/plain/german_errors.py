"""German for the errors of the code that the sheet shares with commands that speak only English."""

import re

# Each {} is a value, which stays as it is.
GERMAN_ERRORS = {
    "a Question is always played in hearts": "Bei der Frage ist immer Herz Trumpf",
    "a Solo has no partner": "Beim Solo gibt es keinen Partner",
    "the defenders cannot have the first: a soloist with the matadors takes one of the first four"
    " tricks": "Die Gegenspieler können die Ersten nicht haben: Wer ein Solo mit Matadoren"
    " spielt, macht mindestens einen der ersten vier Stiche",
    "cannot write {}: No such file or directory": "{} lässt sich nicht speichern: Den Ordner gibt"
    " es nicht",
    "cannot write {}: Permission denied": "{} lässt sich nicht speichern: Zugriff verweigert",
    "cannot write {}: No space left on device": "{} lässt sich nicht speichern: Der Datenträger"
    " ist voll",
    "cannot write {}: {}": "{} lässt sich nicht speichern. Das System meldet: {}",
    "{}: No such file or directory": "{}: Diese Datei gibt es nicht",
    "{}: Permission denied": "{}: Zugriff verweigert",
    "{}: larger than {} MB": "{}: Die Datei ist größer als {} MB",
    "{}: this is not text; save it as UTF-8": "{}: Das ist keine Textdatei. Speichere sie als Text"
    " (UTF-8)",
    "--out {} is an input of this run, and would be overwritten": "--out {}: Das ist eine"
    " Eingabedatei, sie würde überschrieben. Wähle einen anderen Namen",
    "{} is not a table of ours, and is not overwritten": "{} stammt nicht von diesem Programm und"
    " wird nicht überschrieben",
    "{} is a database, and is not overwritten": "{} ist eine Datenbank und wird nicht"
    " überschrieben",
    "{}: the file is empty": "{}: Die Datei ist leer",
    "{}: not valid TOML: {} (at line {}, column {})": "{0}: Zeile {2}: Schreib jeden Preis nur"
    " einmal, jeweils in eine eigene Zeile, etwa solo = 4",
    "{}: not valid TOML: {}": "{0}: Schreib jeden Preis nur einmal, jeweils in eine eigene"
    " Zeile, etwa solo = 4",
    "{}: unknown key {}: the keys are {}": "{}: Den Preis {} gibt es nicht. Möglich sind {}",
    "{} is given twice": "{} kommt zweimal vor",
    "{} must be a whole number from {} to {}, not {}": "{} muss eine ganze Zahl von {} bis {} sein,"
    " nicht {}",
}


def in_german(message: str) -> str:
    """A message that is not known stays in English."""
    for english, german in GERMAN_ERRORS.items():
        if found := re.fullmatch("(.*)".join(map(re.escape, english.split("{}"))), message):
            return re.sub(r": line (\d+)", r": Zeile \1", german.format(*found.groups()))
    return message
