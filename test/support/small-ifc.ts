import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratch } from "./folders.ts";

/** A GlobalId that can be read in a test: `gid("door1")`. */
export const gid = (name) => `0${name}`.padEnd(22, "_");
const root = (name) => `'${gid(name)}',$`;

/**
 * Records for a small IFC4 model in millimetres, with a stray unit of feet. Doors 1 and 2 share a property set, and the
 * wall's set shares the property #40 with it. Door 3 has only what its type gives it.
 */
export const RECORDS = `#1=IFCPROJECT(${root("project")},'Small',$,$,$,$,$,#2);
#2=IFCUNITASSIGNMENT((#3,#4,#7));
#3=IFCSIUNIT(*,.LENGTHUNIT.,.MILLI.,.METRE.);
#4=IFCSIUNIT(*,.AREAUNIT.,$,.SQUARE_METRE.);
#5=IFCCONVERSIONBASEDUNIT(#8,.LENGTHUNIT.,'FOOT',#6);
#6=IFCMEASUREWITHUNIT(IFCLENGTHMEASURE(304.8),#3);
#7=IFCSIUNIT(*,.PLANEANGLEUNIT.,$,.RADIAN.);
#8=IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0);
#10=IFCBUILDINGSTOREY(${root("ground")},'Ground',$,$,$,$,$,.ELEMENT.,0.);
#11=IFCBUILDINGSTOREY(${root("upper")},'Upper',$,$,$,$,$,.ELEMENT.,3000.);
#12=IFCRELAGGREGATES(${root("r12")},$,$,#1,(#10,#11));
#13=IFCSPACE(${root("hall")},'001',$,$,$,$,'Hall',.ELEMENT.,$,$);
#14=IFCRELAGGREGATES(${root("r14")},$,$,#10,(#13));
#20=IFCWALL(${root("wall")},'Wall',$,$,$,$,$,$);
#21=IFCDOOR(${root("door1")},'D1',$,$,$,$,$,2100.,900.,$,$,$);
#22=IFCDOOR(${root("door2")},'D2',$,$,$,$,$,2100.,800.,$,$,$);
#23=IFCDOOR(${root("door3")},'D10',$,$,$,$,$,2000.,1000.,$,$,$);
#24=IFCFURNITURE(${root("chair")},'Chair',$,$,$,$,$,$);
#25=IFCOPENINGELEMENT(${root("opening")},$,$,$,$,$,$,$);
#30=IFCRELCONTAINEDINSPATIALSTRUCTURE(${root("r30")},$,$,(#20,#21,#22,#23),#10);
#31=IFCRELCONTAINEDINSPATIALSTRUCTURE(${root("r31")},$,$,(#24),#13);
#32=IFCRELVOIDSELEMENT(${root("r32")},$,$,#20,#25);
#33=IFCRELFILLSELEMENT(${root("r33")},$,$,#25,#21);
#34=IFCRELSPACEBOUNDARY(${root("r34")},$,$,#13,#20,$,.PHYSICAL.,.INTERNAL.);
#40=IFCPROPERTYSINGLEVALUE('FireRating',$,IFCLABEL('EI30'),$);
#41=IFCPROPERTYSINGLEVALUE('IsExternal',$,IFCBOOLEAN(.F.),$);
#42=IFCPROPERTYSET(${root("s42")},'Pset_DoorCommon',$,(#40,#41));
#43=IFCRELDEFINESBYPROPERTIES(${root("r43")},$,$,(#21,#22),#42);
#44=IFCPROPERTYSET(${root("s44")},'Pset_WallCommon',$,(#40));
#45=IFCRELDEFINESBYPROPERTIES(${root("r45")},$,$,(#20),#44);
#46=IFCPROPERTYSINGLEVALUE('Reach',$,IFCLENGTHMEASURE(1500.),$);
#47=IFCPROPERTYSINGLEVALUE('Span',$,IFCLENGTHMEASURE(10.),#5);
#48=IFCPROPERTYSET(${root("s48")},'Survey',$,(#46,#47));
#49=IFCRELDEFINESBYPROPERTIES(${root("r49")},$,$,(#20),#48);
#50=IFCDOORTYPE(${root("type")},'Plain',$,$,(#52),$,$,$,.DOOR.,.NOTDEFINED.,$,$);
#51=IFCPROPERTYSINGLEVALUE('AcousticRating',$,IFCLABEL('32 dB'),$);
#52=IFCPROPERTYSET(${root("s52")},'Pset_DoorCommon',$,(#51));
#53=IFCRELDEFINESBYTYPE(${root("r53")},$,$,(#22,#23),#50);
#54=IFCQUANTITYAREA('NetFloorArea',$,$,12.5,$);
#55=IFCELEMENTQUANTITY(${root("s55")},'Qto_SpaceBaseQuantities',$,$,(#54));
#56=IFCRELDEFINESBYPROPERTIES(${root("r56")},$,$,(#13),#55);
`;

export const ifcText = (records = RECORDS, schema = "IFC4") => `ISO-10303-21;
HEADER;
FILE_DESCRIPTION((''),'2;1');
FILE_NAME('small.ifc','2027-01-01T00:00:00',(''),(''),'','','');
FILE_SCHEMA(('${schema}'));
ENDSEC;
DATA;
${records}ENDSEC;
END-ISO-10303-21;
`;

/** Writes a file into a scratch folder and returns its path. */
export function smallIfc(content = ifcText(), name = "small.ifc") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** The small model with more records, from #100. */
export const smallIfcWith = (more) => smallIfc(ifcText(`${RECORDS}${more}\n`));

/** Records that give an element a property set. `properties` are the texts of property records. */
export function propertySet(first, owner, name, ...properties) {
  const members = properties.map((_, place) => `#${first + 2 + place}`);
  return [
    `#${first}=IFCPROPERTYSET(${root(`s${first}`)},'${name}',$,(${members}));`,
    `#${first + 1}=IFCRELDEFINESBYPROPERTIES(${root(`r${first}`)},$,$,(${owner}),#${first});`,
    ...properties.map((property, place) => `${members[place]}=${property};`),
  ].join("\n");
}

export const setting = (names, values, more = {}) => [
  "elements.set_properties",
  { ids: names.map(gid), values, ...more },
];
