"""What formulas cannot say of a model: how its data are drawn, plotted and printed by a program."""
