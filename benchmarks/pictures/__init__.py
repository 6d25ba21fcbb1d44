"""The screenshot reader, on drawn tables and on real pictures."""
