// Plays a run's frames, with a cursor on the charts against time. player.cpp describes them.
/* global viewers, make, readable, withUnit, slider, row, colourOf, colourScale, drawPixels, onHover, moveCursor */
"use strict";

viewers.movie = (form, view, arrays) => {
  const { columns, rows, frames, scale } = view;
  const zoom = 480 / Math.max(columns, rows);
  const canvas = make("canvas", { width: Math.round(columns * zoom), height: Math.round(rows * zoom) });
  const button = make("button", { type: "button", name: "play", hidden: frames.length < 2 }, "Play");
  const place = slider("frame", "", frames.length, frames.length - 1, (number) => frames[number].label);
  const input = place.control;
  const caption = make("p");
  form.append(canvas, colourScale(...scale.map((power) => 10 ** power), ""), row(button, place), caption);

  let timer;
  function setPlaying(isPlaying) {
    clearInterval(timer);
    button.textContent = isPlaying ? "Pause" : "Play";
    if (!isPlaying) return;
    if (input.value === input.max) input.moveTo(0);
    // A run of few frames takes about as long to play as one of many.
    timer = setInterval(() => {
      input.moveTo(input.valueAsNumber + 1);
      if (input.value === input.max) setPlaying(false);
    }, Math.min(5000 / frames.length, 600));
  }
  button.addEventListener("click", () => setPlaying(button.textContent === "Play"));
  input.addEventListener("pointerdown", () => setPlaying(false));

  const greyAt = (pixel) => arrays.frames[input.valueAsNumber * columns * rows + pixel];
  onHover(canvas, (right, down) => {
    const { centre, width } = frames[input.value];
    const grey = greyAt(Math.floor(down * rows) * columns + Math.floor(right * columns));
    const density = 10 ** (scale[0] + (grey / 255) * (scale[1] - scale[0]));
    const [x, y] = [centre[0] + (right - 0.5) * width, centre[1] + ((0.5 - down) * width * rows) / columns];
    // Far from the origin, a place needs more digits to tell one pixel from the next.
    const digits = (length) => 3 + Math.max(Math.ceil(Math.log10(Math.abs(length) / width)), 0);
    const lengthText = (length) => withUnit(readable(length, Math.min(digits(length), 17)), view.length_unit);
    return [
      `x = ${lengthText(x)}; y = ${lengthText(y)}`,
      `${view.quantity}: ${grey > 2 ? "about" : "under"} ${withUnit(readable(density, 2), view.unit)}`,
    ];
  });

  return () => {
    const frame = frames[input.value];
    const context = Object.assign(canvas.getContext("2d"), { fillStyle: "#fff", lineWidth: 1.5 });
    context.drawImage(drawPixels(columns, rows, (i) => colourOf(greyAt(i), 0, 255)), 0, 0, canvas.width, canvas.height);
    for (const [right, up] of frame.sinks) {
      context.beginPath();
      context.arc(right * canvas.width, (1 - up) * canvas.height, 3, 0, 7);
      context.fill();
      context.stroke();
    }
    const width = withUnit(readable(frame.width, 3), view.length_unit);
    caption.textContent = `${view.caption} The picture is ${width} wide.`;
    moveCursor("time", frame.time, true);
  };
};
