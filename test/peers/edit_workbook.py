"""Opens a workbook with openpyxl, as another program would, and prints its cells as [value, type].

With a JSON object of {"B2": value} edits, it then makes them, puts a title above the table and saves.
"""

import json
import sys

import openpyxl

workbook = openpyxl.load_workbook(sys.argv[1])
sheet = workbook.active
print(json.dumps([[[cell.value, cell.data_type] for cell in row] for row in sheet.iter_rows()]))
if len(sys.argv) > 2:
    for address, value in json.loads(sys.argv[2]).items():
        sheet[address] = value
    sheet.insert_rows(1, 2)
    sheet["A1"] = "Door schedule"
    workbook.create_sheet("Notes", 0)["A1"] = "Checked on site"
    workbook.save(sys.argv[1])
