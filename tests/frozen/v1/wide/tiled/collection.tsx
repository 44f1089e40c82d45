<?xml version="1.0" encoding="UTF-8"?>
<tileset name="collection" tilewidth="6" tileheight="6" columns="0">
 <grid orientation="isometric" width="6" height="4"/>
 <tile id="0" x="0" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="1" x="6" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="2" x="12" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="3" x="18" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="4" x="24" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="5" x="30" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="6" x="36" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="7" x="42" y="0" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="8" x="0" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="9" x="6" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="10" x="12" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="11" x="18" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="12" x="24" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="13" x="30" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="14" x="36" y="6" width="6" height="6"><image source="sets.png"/></tile>
 <tile id="15" x="42" y="6" width="6" height="6"><image source="sets.png"/></tile>
<wangsets>
 <wangset name="Ground" type="corner" tile="-1">
  <wangcolor name="Grass" color="#ff0000" tile="-1" probability="1"/>
  <wangcolor name="Water" color="#ff0000" tile="-1" probability="0.5"/>
  <wangcolor name="Sand" color="#ff0000" tile="-1" probability="2"/>
  <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
  <wangtile tileid="1" wangid="0,1,0,1,0,1,0,3"/>
  <wangtile tileid="2" wangid="0,3,0,1,0,1,0,1"/>
  <wangtile tileid="3" wangid="0,3,0,1,0,1,0,3"/>
  <wangtile tileid="4" wangid="0,1,0,1,0,3,0,1"/>
  <wangtile tileid="5" wangid="0,1,0,1,0,3,0,3"/>
  <wangtile tileid="6" wangid="0,3,0,1,0,3,0,1"/>
  <wangtile tileid="7" wangid="0,3,0,1,0,3,0,3"/>
  <wangtile tileid="8" wangid="0,1,0,3,0,1,0,1"/>
  <wangtile tileid="9" wangid="0,1,0,3,0,1,0,3"/>
  <wangtile tileid="10" wangid="0,3,0,3,0,1,0,1"/>
  <wangtile tileid="11" wangid="0,3,0,3,0,1,0,3"/>
  <wangtile tileid="12" wangid="0,1,0,3,0,3,0,1"/>
  <wangtile tileid="13" wangid="0,1,0,3,0,3,0,3"/>
  <wangtile tileid="14" wangid="0,3,0,3,0,3,0,1"/>
  <wangtile tileid="15" wangid="0,3,0,3,0,3,0,3"/>
 </wangset>
</wangsets>
</tileset>
