"""The one exception that blames the input rather than the program."""


class InputError(ValueError):
    """Something the user can put right.

    The wording and its values stay apart, so that an application can store the error and
    translate it later. Write the template as one literal with named placeholders:
    ``InputError("Row %(row)s has no text.", row=3)``.
    """

    def __init__(self, template: str, **values: str | int) -> None:
        super().__init__(template % values if values else template)
        self.template = template
        self.values = values
