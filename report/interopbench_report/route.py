"""An API and its way of sharing with CUDA, as a result file describes it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, order=True)
class Route:
    """Routes with one label are one route, whichever file they come from."""

    label: str = ""
    id: str = field(default="", compare=False)  # As the command line spells it.
    api: str = field(default="", compare=False)
    sharing: str = field(default="", compare=False)
    is_usual: bool = field(default=False, compare=False)  # What most programs on its API use.
    catch: str = field(default="", compare=False)  # Why most programs cannot take it. Empty if they can.
    is_across_devices: bool = field(default=False, compare=False)  # Graphics was not on the CUDA GPU.

    def __str__(self) -> str:
        return self.label

    @property
    def is_staged(self) -> bool:
        return self.sharing == "staged"

    @property
    def hands_over(self) -> bool:
        """Whether the two sides take turns on shared memory."""
        return self.sharing in ("registered", "external", "host-synced")
