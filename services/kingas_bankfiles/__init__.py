"""Files from banks and spreadsheets: CSV, XLSX and camt, read right or refused with a row and a cause."""
