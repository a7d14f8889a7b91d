"""Prints, as JSON, what lxml finds wrong with a LandXML file under a schema."""

import json
import sys

from lxml import etree

schema = etree.XMLSchema(etree.parse(sys.argv[2]))
schema.validate(etree.parse(sys.argv[1]))
print(json.dumps([error.message for error in schema.error_log]))
