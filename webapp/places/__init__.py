"""The gazetteer that all projects share, and the countries that each prefers."""
