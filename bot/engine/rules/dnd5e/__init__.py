"""The rules of D&D 5e, as functions of plain values. Its data is read only when a table first needs it."""
