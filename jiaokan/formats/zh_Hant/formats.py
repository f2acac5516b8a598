"""Django leaves Chinese numbers ungrouped, and a count of eight digits cannot be read so."""

THOUSAND_SEPARATOR = ","
NUMBER_GROUPING = 3
