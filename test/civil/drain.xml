<?xml version="1.0" encoding="UTF-8"?>
<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2" version="1.2" date="2026-03-02" time="09:00:00">
  <Units><Metric areaUnit="squareMeter" linearUnit="meter" volumeUnit="cubicMeter" temperatureUnit="celsius" pressureUnit="milliBars" diameterUnit="millimeter"/></Units>
  <CgPoints><CgPoint name="1">0 20</CgPoint></CgPoints>
  <PipeNetworks>
    <PipeNetwork name="Drain" pipeNetType="sanitary" state="existing">
      <Structs>
        <Units><Metric areaUnit="squareMeter" linearUnit="meter" volumeUnit="cubicMeter" temperatureUnit="celsius" pressureUnit="milliBars" diameterUnit="centimeter"/></Units>
        <Struct name="A" desc="Gully" elevRim="10" elevSump="7" oID="77">
          <Center>0 0</Center>
          <CircStruct diameter="120" material="Brick"/>
          <Invert elev="8" flowDir="out" refPipe="AB"/>
          <Feature code="asset"><Property label="owner" value="Town"/></Feature>
        </Struct>
        <Struct name="B" elevRim="10" elevSump="7">
          <Center>0 10</Center>
          <RectStruct length="80" width="60"/>
          <Invert elev="7.9" flowDir="in" refPipe="AB"/>
          <Invert elev="7.9" flowDir="out" refPipe="BC"/>
        </Struct>
        <Struct name="C" desc="Süd &amp; Co" elevRim="10" elevSump="7">
          <Center pntRef="1"/>
          <CircStruct diameter="90"/>
          <Invert elev="7.8" flowDir="in" refPipe="BC"/>
        </Struct>
      </Structs>
      <Pipes>
        <Pipe name="AB" refStart="A" refEnd="B"><CircPipe diameter="300"/></Pipe>
        <Pipe name="BC" refStart="B" refEnd="C"><CircPipe diameter="300"/></Pipe>
      </Pipes>
    </PipeNetwork>
  </PipeNetworks>
</LandXML>
