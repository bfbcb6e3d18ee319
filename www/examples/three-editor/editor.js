// A level editor that draws its own mesh with three.js, sculpts it through the library, and keeps props on the ground.

import { init, Project } from "terrasketch";
import * as THREE from "three";
import { OrbitControls } from "three/addons/controls/OrbitControls.js";

const SIZE = 129;
const EXTENT = 512;

function start() {
  const project = new Project({ size: SIZE, extent: EXTENT, seaLevel: -100 });
  const renderer = new THREE.WebGLRenderer({ antialias: true });
  renderer.setSize(innerWidth, innerHeight);
  document.body.append(renderer.domElement);
  const camera = new THREE.PerspectiveCamera(40, innerWidth / innerHeight, 1, 5000);
  camera.position.set(EXTENT / 2, 380, 1.5 * EXTENT);
  const controls = new OrbitControls(camera, renderer.domElement);
  controls.mouseButtons = { MIDDLE: THREE.MOUSE.PAN, RIGHT: THREE.MOUSE.ROTATE };
  controls.target.set(EXTENT / 2, 0, EXTENT / 2);
  controls.update();

  // The library's axes are three.js's own: x east, y up and z south, from the north-west corner.
  const ground = new THREE.PlaneGeometry(EXTENT, EXTENT, SIZE - 1, SIZE - 1)
    .rotateX(-Math.PI / 2)
    .translate(EXTENT / 2, 0, EXTENT / 2);
  const paint = (color) => new THREE.MeshLambertMaterial({ color });
  const props = [140, 256, 372].map((x) => {
    const prop = new THREE.Mesh(new THREE.BoxGeometry(14, 14, 14).translate(0, 7, 0), paint(0xd9603b));
    prop.position.set(x, 0, EXTENT / 2);
    return prop;
  });
  const sun = new THREE.DirectionalLight(0xffffff, 2.5);
  sun.position.set(-1, 1, 0.4);
  const scene = new THREE.Scene().add(new THREE.Mesh(ground, paint(0x7a9b57)), sun, new THREE.AmbientLight(), ...props);
  scene.background = new THREE.Color(0xdfe8ef);
  const draw = () => renderer.render(scene, camera);
  controls.addEventListener("change", draw);

  project.addEventListener("surface", ({ rectangle: { column, row, width, height } }) => {
    const { heights } = project.surface;
    for (let line = row; line < row + height; line++) {
      for (let index = line * SIZE + column; index < line * SIZE + column + width; index++)
        ground.attributes.position.setY(index, heights[index]);
    }
    ground.attributes.position.needsUpdate = true;
    ground.computeVertexNormals();
    for (const prop of props) {
      const { height, normal } = project.surface.probe(prop.position.x, prop.position.z);
      prop.position.y = height;
      prop.quaternion.setFromUnitVectors(prop.up, new THREE.Vector3(...normal));
    }
    draw();
  });
  // What cannot be done at once, such as erosion, is built in a worker.
  project.addEventListener("change", () => project.refresh());
  project.addLayer({ operation: "noise", parameters: { seed: 3, amplitude: 25 } });
  project.addLayer({ operation: "rivers" });
  project.clearHistory();

  let stroke;
  const caster = new THREE.Raycaster();
  const sculpt = ({ offsetX, offsetY, timeStamp }) => {
    caster.setFromCamera(new THREE.Vector2((2 * offsetX) / innerWidth - 1, 1 - (2 * offsetY) / innerHeight), camera);
    const hit = stroke && project.surface.castRay(caster.ray.origin.toArray(), caster.ray.direction.toArray());
    if (hit) stroke.moveTo({ x: hit[0], y: hit[2], time: timeStamp });
  };
  renderer.domElement.addEventListener("pointerdown", (event) => {
    if (event.button === 0) stroke ??= project.beginStroke({ brush: "hill", radius: 60, invert: event.ctrlKey });
    sculpt(event);
  });
  renderer.domElement.addEventListener("pointermove", sculpt);
  addEventListener("pointerup", () => {
    stroke?.end();
    stroke = undefined;
  });
  document.querySelector("button").addEventListener("click", () => project.undo());
  return { project, props, ground };
}

// On `window`, to be tried from the console.
window.editor = init().then(start);
