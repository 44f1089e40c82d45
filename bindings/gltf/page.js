// Draws a whole .glb from the south, in plain daylight.

import * as THREE from "three";
import { GLTFLoader } from "three/examples/jsm/loaders/GLTFLoader.js";

/** Returns how many triangles were drawn, and the share of the picture that they cover. */
export async function show(url) {
  const { scene } = await new GLTFLoader().loadAsync(url);
  const { center, radius } = new THREE.Box3().setFromObject(scene).getBoundingSphere(new THREE.Sphere());
  const camera = new THREE.PerspectiveCamera(45, innerWidth / innerHeight, radius / 20, radius * 5);
  camera.position.set(0, 0.95, 1.3).multiplyScalar(radius).add(center);
  camera.lookAt(center);
  const sun = new THREE.DirectionalLight(0xffffff, 2);
  sun.position.set(-0.6, 1, 0.5);
  scene.add(sun, new THREE.AmbientLight(0xffffff, 1.4));
  scene.traverse((node) => (node.frustumCulled = false));

  const renderer = new THREE.WebGLRenderer({ alpha: true, antialias: true, preserveDrawingBuffer: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  renderer.render(scene, camera);

  const [gl, pixels] = [renderer.getContext(), new Uint8Array(4 * innerWidth * innerHeight)];
  gl.readPixels(0, 0, innerWidth, innerHeight, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  const covered = pixels.filter((byte, index) => index % 4 === 3 && byte > 0).length / (innerWidth * innerHeight);
  return { triangles: renderer.info.render.triangles, covered };
}
