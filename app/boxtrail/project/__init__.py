"""The annotations, their undoable edits and the file that keeps them."""
