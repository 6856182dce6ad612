"""Sample complexities as formulas."""

from symluck.engine.closed_form._methods import ClosedForms
