// Draws edit mode's dots and outline over the world.

import { context2d, element } from "./dom.js";

const canvas = element("marks", HTMLCanvasElement);
const context = context2d(canvas);
/** What the canvas shows. */
let shown = "";

/**
 * @param {import("../wasm/tileloom_viewer.js").Marks} marks
 * @param {import("./stage.js").Stage} stage
 */
export function drawMarks(marks, { canvas: { width, height }, density }) {
  const wanted = JSON.stringify([marks, width, height]);
  if (wanted === shown) return;
  shown = wanted;
  // This also clears it.
  Object.assign(canvas, { width, height });
  context.translate(width / 2, height / 2);
  context.strokeStyle = "#000a";
  context.lineWidth = density;
  drawDots(marks.pins, 2.5 * density, "white");
  drawDots(marks.misfits, 3 * density, "red");
  drawDots(marks.ends, 4.5 * density, "yellow");

  context.beginPath();
  for (const [x, y] of marks.outline) context.lineTo(x, y);
  context.closePath();
  for (const [index, [x, y]] of marks.leash.entries()) context[index === 0 ? "moveTo" : "lineTo"](x, y);
  context.lineWidth = 3.5 * density;
  context.stroke();
  context.strokeStyle = "white";
  context.lineWidth = 1.5 * density;
  context.stroke();
}

/**
 * @param {number[][]} points
 * @param {number} radius
 * @param {string} color
 */
function drawDots(points, radius, color) {
  context.beginPath();
  for (const [x, y] of points) {
    context.moveTo(x + radius, y);
    context.arc(x, y, radius, 0, 2 * Math.PI);
  }
  context.fillStyle = color;
  context.fill();
  context.stroke();
}
