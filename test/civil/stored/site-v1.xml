<?xml version="1.0" encoding="UTF-8"?>
<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2" version="1.2" date="2027-01-02" time="08:32:16">
<Units><Metric linearUnit="meter" areaUnit="squareMeter" volumeUnit="cubicMeter" temperatureUnit="celsius" pressureUnit="milliBars" diameterUnit="millimeter"></Metric></Units>
<Project name="Stored">
<Feature code="plumbline.structure.1"><Property label="network" value="Storm"></Property><Property label="name" value="S3"></Property><Property label="x" value="80"></Property><Property label="y" value="50"></Property><Property label="rim" value="10"></Property><Property label="sump_depth" value="0.3"></Property><Property label="size" value="1200 mm"></Property><Property label="diameter" value="1.2"></Property></Feature>
<Feature code="plumbline.network.1"><Property label="name" value="Foul"></Property><Property label="type" value="sanitary"></Property></Feature></Project>
<Application name="Plumbline" version="0.1.0"></Application>
<Surfaces>
<Surface name="Ground">
<Definition surfType="TIN" area2DSurf="10000" area3DSurf="10000" elevMax="10" elevMin="10">
<Pnts>
<P id="1">0 0 10</P>
<P id="2">0 100 10</P>
<P id="3">100 100 10</P>
<P id="4">100 0 10</P>
</Pnts>
<Faces>
<F>1 2 3</F>
<F>1 3 4</F>
</Faces>
</Definition>
<Feature code="plumbline.1"><Property label="data_clips" value="-1,-1 101,-1 101,101 -1,101"></Property><Property label="id" value="surface-6fd7bea5"></Property></Feature>
</Surface>
</Surfaces>
<Alignments>
<Alignment name="Road" length="90" staStart="0">
<CoordGeom>
<Line length="90"><Start>50 5</Start><End>50 95</End></Line>
</CoordGeom>
<CrossSects name="Cuts">
<CrossSect sta="10">
<CrossSectSurf name="EG">
<PntList2D>-5 10 8 10</PntList2D>
</CrossSectSurf>
</CrossSect>
<CrossSect sta="20">
<CrossSectSurf name="EG">
<PntList2D>-5 10 8 10</PntList2D>
</CrossSectSurf>
</CrossSect>
<Feature code="plumbline.1"><Property label="left" value="5"></Property><Property label="right" value="8"></Property><Property label="sources" value="surface-6fd7bea5"></Property></Feature>
</CrossSects>
</Alignment>
</Alignments>
<PipeNetworks>
<PipeNetwork name="Storm" pipeNetType="storm">
<Structs>
<Struct name="S1" elevRim="10" elevSump="7.7">
<Center>50 20</Center>
<CircStruct diameter="1200"></CircStruct>
<Invert elev="8" flowDir="out" refPipe="P1"></Invert>
<Feature code="plumbline.1"><Property label="size" value="1200 mm"></Property><Property label="sump_depth" value="0.3"></Property></Feature>
</Struct>
<Struct name="S2" elevRim="10" elevSump="7.4">
<Center>50 50</Center>
<CircStruct diameter="1200"></CircStruct>
<Invert elev="7.7" flowDir="in" refPipe="P1"></Invert>
<Feature code="plumbline.1"><Property label="size" value="1200 mm"></Property><Property label="sump_depth" value="0.3"></Property></Feature>
</Struct>
</Structs>
<Pipes>
<Pipe name="P1" refStart="S1" refEnd="S2">
<CircPipe diameter="300"></CircPipe>
<Feature code="plumbline.1"><Property label="size" value="300 mm"></Property></Feature>
</Pipe>
</Pipes>
<Feature code="plumbline.1"><Property label="surface" value="surface-6fd7bea5"></Property></Feature>
</PipeNetwork>
</PipeNetworks>
</LandXML>
