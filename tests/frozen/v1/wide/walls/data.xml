<set>
 <tiles>
  <tile name="floor" symmetry="X" weight="4"/>
  <tile name="wall" symmetry="I" weight="1"/>
  <tile name="corner" symmetry="L" weight="0.5"/>
  <tile name="fork" symmetry="T" weight="0.2"/>
  <tile name="slope" symmetry="\" weight="0.1"/>
  <tile name="hook" symmetry="F" weight="0.1"/>
 </tiles>
 <neighbors>
  <neighbor left="floor" right="floor"/>
  <neighbor left="wall" right="wall"/>
  <neighbor left="wall 1" right="floor"/>
  <neighbor left="corner" right="wall"/>
  <neighbor left="corner 1" right="floor"/>
  <neighbor left="corner" right="corner 1"/>
  <neighbor left="corner" right="corner 2"/>
  <neighbor left="fork" right="wall"/>
  <neighbor left="fork 3" right="floor"/>
  <neighbor left="fork 1" right="wall"/>
  <neighbor left="fork" right="fork"/>
  <neighbor left="slope" right="wall"/>
  <neighbor left="slope 1" right="wall"/>
  <neighbor left="hook" right="wall"/>
  <neighbor left="hook 1" right="floor"/>
  <neighbor left="hook 2" right="floor"/>
  <neighbor left="hook 3" right="floor"/>
 </neighbors>
 <subsets>
  <subset name="Loops"><tile name="floor"/><tile name="wall"/><tile name="corner"/></subset>
 </subsets>
</set>
