"""The operations that read other cells of a grid."""
