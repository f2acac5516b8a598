"""The normaliser: graphic variants by table, and forms that hide a distinction by their context."""
