"""The one store of figures. Who may see an analysis, and what asking costs, are rules of the apps above."""
