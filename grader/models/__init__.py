"""What formulas cannot say of a model: how its data are drawn, and how programs print its fit."""
