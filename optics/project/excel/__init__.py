"""Reading a sheet of an Excel workbook as a table, with each cell as the spreadsheet shows it."""
