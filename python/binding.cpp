// The module fieldwalk._core: the C++ interface as it stands. The Python files beside it give it its manners.

#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include <chrono>
#include <cstring>

#include "array_caster.h"

namespace {

namespace nb = nanobind;
using namespace fieldwalk;
using Path = std::filesystem::path;

const nb::call_guard<nb::gil_scoped_release> without_gil;

/// The callbacks go to functions of the package, so that no C++ object holds a Python one.
void open_device(Device* device, const std::string& name, int threads, std::size_t memory) {
  using Clock = std::chrono::steady_clock;
  const auto package = [] { return nb::module_::import_("fieldwalk._device"); };
  // Taking the GIL for every step would slow a busy program down.
  const auto show = [=, last = Clock::time_point()](std::string_view task, double fraction) mutable {
    if (Clock::now() - last < std::chrono::milliseconds(50)) return;
    last = Clock::now();
    const nb::gil_scoped_acquire gil;
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    package().attr("on_progress")(task, fraction);
  };
  const auto warn = [=](const std::string& warning) {
    const nb::gil_scoped_acquire gil;
    package().attr("on_warning")(nb::bytes(warning.data(), warning.size()));
  };
  new (device) Device(name, {threads, memory, show, warn});
}

/// A message may quote a file that is not UTF-8.
template <class Error>
void translate(nb::module_& module, const char* name, const char* meaning, nb::handle base) {
  const nb::object type =
      nb::steal(PyErr_NewExceptionWithDoc(("fieldwalk." + std::string(name)).c_str(), meaning, base.ptr(), nullptr));
  module.attr(name) = type;
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          const nb::object text = nb::steal(
              PyUnicode_DecodeUTF8(error.what(), static_cast<Py_ssize_t>(std::strlen(error.what())), "replace"));
          PyErr_SetObject(static_cast<PyObject*>(raised), text.ptr());
        }
      },
      type.ptr());
}

void bind_engine(nb::module_& module) {
  nb::class_<Device>(module, "Device")
      .def("__init__", open_device, without_gil)
      .def_static("available", Device::available)
      .def("name", &Device::name)
      .def("description", &Device::description)
      .def("release_memory", &Device::release_memory, without_gil);
  nb::class_<Neighbours>(module, "Neighbours")
      .def_ro("distances", &Neighbours::distances)
      .def_ro("indices", &Neighbours::indices);
  nb::class_<Balls>(module, "Balls").def_ro("offsets", &Balls::offsets).def_ro("indices", &Balls::indices);
  nb::class_<Tree>(module, "Tree")
      .def(nb::init<const Device&, const Array&>(), without_gil)
      .def("nearest", nb::overload_cast<const Array&, int, double>(&Tree::nearest, nb::const_), without_gil)
      .def("nearest_to_own", nb::overload_cast<int, double>(&Tree::nearest, nb::const_), without_gil)
      .def("within", &Tree::within, without_gil);
  nb::class_<Geometry>(module, "Geometry")
      .def(nb::init<decltype(Geometry::size), decltype(Geometry::affine)>())
      .def_ro("affine", &Geometry::affine);
  nb::class_<ThinPlateSpline>(module, "ThinPlateSpline")
      .def(nb::init<const Device&, const Array&, const Array&, double>(), without_gil)
      .def("move", &ThinPlateSpline::operator(), without_gil)
      .def("field", &ThinPlateSpline::field, without_gil);
  nb::class_<GravityOptions>(module, "GravityOptions")
      .def(nb::init<double, std::optional<double>, std::optional<double>>());
  nb::class_<Gravity>(module, "Gravity")
      .def_ro("accelerations", &Gravity::accelerations)
      .def_ro("potentials", &Gravity::potentials);
  module.def("gravity", gravity, without_gil);
  nb::class_<Column>(module, "Column")
      .def(nb::init<std::string>())
      .def_ro("name", &Column::name)
      .def_rw("numbers", &Column::numbers)
      .def_rw("texts", &Column::texts);
  nb::class_<Result>(module, "Result")
      .def("save", &Result::save, without_gil)
      .def("summary", &Result::summary, without_gil)
      .def("report", &Result::report, without_gil);
}

void bind_image(nb::module_& module) {
  using namespace image;
  nb::class_<Image>(module, "Image")
      .def(nb::init<Array, Geometry, std::string>())
      .def_ro("voxels", &Image::voxels)
      .def_ro("geometry", &Image::geometry);
  module.def("read_image", image::read, without_gil);
  module.def("write_image", image::write, without_gil);
  module.def("warp", warp, without_gil);
  module.def("move_points", move_points, without_gil);
  nb::class_<RegistrationOptions>(module, "RegistrationOptions")
      .def(nb::init<std::optional<Image>, std::optional<Image>, std::string, std::string, double, Path, std::string>());
  nb::class_<Registration, Result>(module, "Registration")
      .def(nb::init<const Device&, const Image&, const Image&, const RegistrationOptions&>(), without_gil)
      .def("field", &Registration::field)
      .def("inverse", &Registration::inverse)
      .def("warped", &Registration::warped)
      .def("jacobian", &Registration::jacobian);
}

void bind_geo(nb::module_& module) {
  using namespace geo;
  nb::class_<Job>(module, "Job").def(nb::init<Path, std::string, std::map<std::string, Table>, bool>());
  nb::class_<Run, Result>(module, "Run")
      .def(nb::init<const Device&, const std::string&, const Job&>(), without_gil)
      .def("table_names", &Run::table_names)
      .def("table", &Run::table, without_gil)
      .def("models", &Run::models)
      .def("realisations", &Run::realisations)
      .def("settings", &Run::settings);
  nb::class_<ReserveOptions>(module, "ReserveOptions").def(nb::init<std::vector<double>, std::string, std::string>());
  module.def("reserves", reserves, without_gil);
}

void bind_sph(nb::module_& module) {
  using namespace sph;
  nb::class_<Particles>(module, "Particles")
      .def(nb::init<>())
      .def_rw("positions", &Particles::positions)
      .def_rw("masses", &Particles::masses)
      .def_rw("velocities", &Particles::velocities)
      .def_rw("internal_energies", &Particles::internal_energies)
      .def_rw("ids", &Particles::ids)
      .def_rw("time", &Particles::time);
  nb::class_<Snapshot, Particles>(module, "Snapshot")
      .def_ro("densities", &Snapshot::densities)
      .def_ro("smoothing_lengths", &Snapshot::smoothing_lengths)
      .def_ro("accelerations", &Snapshot::accelerations)
      .def_ro("potentials", &Snapshot::potentials);
  nb::class_<Simulation>(module, "Simulation")
      .def(nb::init<const Device&, const Particles&, const std::string&>(), without_gil)
      .def(nb::init<const Device&, const Path&, const std::string&>(), without_gil)
      .def("run", &Simulation::run, without_gil)
      .def("step", &Simulation::step, without_gil)
      .def("time", &Simulation::time, without_gil)
      .def("steps", &Simulation::steps, without_gil)
      .def("snapshot", &Simulation::snapshot, without_gil)
      .def("energies", &Simulation::energies, without_gil)
      .def("settings", &Simulation::settings)
      .def("report", &Simulation::report, without_gil)
      .def("save", &Simulation::save, without_gil);
}

}  // namespace

NB_MODULE(_core, module) {
  // Results often live until the interpreter ends.
  nb::set_leak_warnings(false);
  translate<InputError>(module, "InputError", "A bad argument, setting or file.", PyExc_ValueError);
  translate<RunError>(module, "RunError", "A failure of the device, the disk or the numerics.", PyExc_RuntimeError);
  module.def("version", version);
  bind_engine(module);
  bind_image(module);
  bind_geo(module);
  bind_sph(module);
}
