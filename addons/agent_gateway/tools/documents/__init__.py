"""The kit: the tools and the proposal that follow from the declaration of a document."""
