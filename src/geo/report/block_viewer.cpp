#include "geo/report/block_viewer.h"

#include <set>

#include "base/round_numbers.h"
#include "geo/io/block_tables.h"
#include "geo/report/labels.h"
#include "geo/report/maps.h"
#include "geo/report/shown_blocks.h"
#include "geo/report/statement.h"
#include "run/json.h"

namespace fieldwalk::geo {
namespace {

/// What the viewer can show: a column of the table of blocks, or one for each of the first realisations.
struct ViewerLayer {
  std::string label;
  io::Columns columns;
  std::size_t variable = 0;
  bool is_grade = false, is_realised = false;
  bool is_needed = false;  ///< The others are left out before any block is.
};

/// With `is_grade` and `is_needed` as above. A name that ends in "_" stands for all that begin with it.
struct ColumnLabel {
  std::string_view name, label;
  bool is_grade = false, is_needed = false;
};

constexpr std::array<ColumnLabel, 20> column_labels{{{"estimate", "Estimate", true, true},
                                                     {"mean", "Mean of the realisations", true, true},
                                                     {"variance", "Variance", false, true},
                                                     {"class", "Class", false, true},
                                                     {"domain", "Domain", false, true},
                                                     {"p10", "P10", true},
                                                     {"p50", "P50", true},
                                                     {"p90", "P90", true},
                                                     {"slope", "Slope of regression"},
                                                     {"efficiency", "Kriging efficiency"},
                                                     {"samples", "Samples used"},
                                                     {"pass", "Search pass"},
                                                     {"distance", "Distance to the nearest sample"},
                                                     {"nearest", "Nearest-neighbour estimate", true},
                                                     {"inverse_distance", "Inverse-distance estimate", true},
                                                     {"density", "Density"},
                                                     {"spacing", "Drill spacing"},
                                                     {"in_pit", "Inside the pit"},
                                                     {"probability_in_", "Probability of domain "},
                                                     {"probability_", "Probability of reaching "}}};

/// Those of the columns that have a label, which `of_what` follows.
void add_layers(std::vector<ViewerLayer>& layers, const io::Columns& columns, std::size_t variable,
                const std::string& of_what) {
  for (const io::Column& column : columns) {
    const auto* const found = std::ranges::find_if(column_labels, [&](const ColumnLabel& each) {
      return each.name.ends_with('_') ? column.name.starts_with(each.name) : column.name == each.name;
    });
    if (found == column_labels.end()) continue;
    layers.push_back({std::string(found->label) + column.name.substr(found->name.size()) + of_what,
                      {column},
                      variable,
                      found->is_grade,
                      false,
                      found->is_needed});
  }
}

/// Those that are of no one variable.
template <class Result>
void add_shared_layers(std::vector<ViewerLayer>& layers, const Result& result) {
  io::Columns shared = io::block_columns(result);
  std::erase_if(shared, [](const io::Column& column) {
    constexpr std::array names{"class", "domain", "density", "spacing", "in_pit"};
    return std::ranges::count(names, column.name) == 0 && !column.name.starts_with("probability_in_");
  });
  add_layers(layers, shared, 0, "");
}

std::string variable_text(const Study& study, std::size_t variable) {
  return variable < study.size() ? study[variable].value_name() : "the equivalent grade";
}

class BlockViewer {
 public:
  BlockViewer(const Study& study, const BlockSet& all, std::vector<ViewerLayer> layers)
      : study_(study), all_(all), layers_(std::move(layers)), shown_(all, max_values / least_arrays()) {
    fit_layers();
  }

  void add_to(report::Page& page, const Statement& statement, Index realisations) {
    if (shown_.blocks.empty()) return;
    const BlockGrid& grid = shown_.model.grid;
    std::vector<Uint32> gaps(shown_.blocks.size());
    std::adjacent_difference(shown_.model.cells.begin(), shown_.model.cells.end(), gaps.begin());
    arrays_.emplace("gaps", report::pack_integers(gaps));
    arrays_.emplace("masses", report::pack_numbers(shown_.masses));
    for (std::size_t v = 0; v < study_.size(); ++v) add_samples(v);
    const auto& reserves = study_.settings().reserves;
    const bool has_tonnes = reserves && !all_.model().is_points();
    const Matrix3 axes = transpose(grid.axes);
    Json description{{"count", to_list(grid.count)},
                     {"cell", to_list(grid.cell)},
                     {"first_centre", to_list(grid.first_centre)},
                     {"axes", {to_list(axes.x), to_list(axes.y), to_list(axes.z)}},
                     {"is_rotated", is_rotated(grid)},
                     {"length_unit", reserves ? chosen_name(*reserves, "length_unit") : ""},
                     {"start", to_list(fullest_layers(shown_.model, study_.first().samples()))},
                     {"realisations", shown_realisations_},
                     {"all_realisations", realisations},
                     {"has_tonnes", has_tonnes},
                     {"total_mass", has_tonnes ? all_.reserves().tonnes_per_mass *
                                                     std::reduce(shown_.masses.begin(), shown_.masses.end(), 0.0)
                                               : static_cast<double>(all_.model().size())}};
    for (const ViewerLayer& layer : layers_) description["layers"].push_back(add_layer(layer));
    if (!study_.first().is_categorical())
      description["cutoff"] =
          cutoff_json(description["layers"], stated_cutoffs(study_, all_, statement, realisations > 0));
    page.heading("Blocks");
    page.viewer("blocks", to_line(description), arrays_);
    page.paragraph(limits_text());
  }

 private:
  /// Each takes at most two bytes, and base64 a third more. The rest of the room is the samples'.
  static constexpr Index max_values = report::max_array_bytes * 9 / 10 * 3 / 8;
  static constexpr Index max_samples = 60'000;
  static constexpr std::size_t least_realisations = 3;

  /// The cells and the masses count as three.
  Index least_arrays() const {
    Index count = 3;
    for (const ViewerLayer& layer : layers_)
      count += layer.is_needed ? min(layer.columns.size(), least_realisations) : 0;
    return count;
  }

  /// Any room to spare goes first to realisations, and then to the other layers in their order.
  void fit_layers() {
    Index spare = max_values / max<Index>(std::ssize(shown_.blocks), 1) - least_arrays();
    const auto realised = std::ranges::find(layers_, true, &ViewerLayer::is_realised);
    if (realised != layers_.end()) {
      const Index variables = std::ranges::count(layers_, true, &ViewerLayer::is_realised);
      const auto least = static_cast<Index>(min(realised->columns.size(), least_realisations));
      shown_realisations_ = min(std::ssize(realised->columns), least + spare / variables);
      spare -= (shown_realisations_ - least) * variables;
    }
    std::vector<ViewerLayer> kept;
    for (ViewerLayer& layer : layers_) {
      if (layer.is_realised) layer.columns.resize(shown_realisations_);
      if (layer.is_needed || spare-- > 0) kept.push_back(std::move(layer));
    }
    has_all_layers_ = kept.size() == layers_.size();
    layers_ = std::move(kept);
  }

  Json add_layer(const ViewerLayer& layer) {
    const bool is_own = layer.variable < study_.size();
    Json json{{"label", layer.label},
              {"variable", is_own ? layer.variable : 0},
              {"is_grade", layer.is_grade && is_own},
              {"is_realised", layer.is_realised},
              {"unit", layer.is_grade && is_own ? grade_unit(study_[layer.variable]) : ""}};
    HostArray<float> values(shown_.blocks.size());
    for (const io::Column& column : layer.columns) {
#pragma omp parallel for
      for (std::size_t i = 0; i < values.size(); ++i) values[i] = static_cast<float>(column.number(shown_.blocks[i]));
      const std::string name = fmt::format("layer{}", arrays_.size());
      arrays_.emplace(name, report::pack_numbers(values));
      json["arrays"].push_back(name);
    }
    const report::Scale scale = layer.is_grade ? grade_scale(layer.variable) : scale_for(layer);
    json["scale"] = isfinite(scale.low + scale.high) ? Json{scale.low, scale.high} : Json{0, 0};
    const auto& categories = study_.first().categories();
    for (std::size_t c = 0; layer.is_grade && categories && c < categories->size(); ++c)
      json["names"][std::to_string(c)] = (*categories)[c];
    std::set<float> named;
    for (std::size_t i = 0; layer.columns[0].text && i < values.size(); ++i) {
      if (isfinite(values[i]) && named.insert(values[i]).second)
        json["names"][fmt::format("{}", values[i])] = layer.columns[0].text(shown_.blocks[i]);
    }
    return json;
  }

  report::Scale scale_for(const ViewerLayer& layer) const {
    if (layer.columns[0].name.starts_with("probability_")) return {0, 1};
    return scale_of(std::ssize(shown_.blocks), [&](Index i) { return layer.columns[0].number(shown_.blocks[i]); });
  }

  /// A variable's first realisation, or else its estimate.
  std::size_t main_layer(std::size_t variable, bool prefers_realised) const {
    const auto is_main = [&](bool is_realised) {
      return [=](const ViewerLayer& own) {
        return own.variable == variable && own.is_grade && own.is_realised == is_realised;
      };
    };
    const auto found = std::ranges::find_if(layers_, is_main(prefers_realised));
    return (found != layers_.end() ? found : std::ranges::find_if(layers_, is_main(!prefers_realised))) -
           layers_.begin();
  }

  /// All of a variable's grades share a scale, so that they can be compared.
  report::Scale grade_scale(std::size_t variable) const { return scale_for(layers_[main_layer(variable, true)]); }

  /// Their places are fractions of the way along the grid's axes, in 16 bits.
  void add_samples(std::size_t variable) {
    const Samples& samples = study_[variable].samples();
    const BlockGrid& grid = shown_.model.grid;
    const Index stride = max<Index>(ceil_div(samples.size() * static_cast<Index>(study_.size()), max_samples), 1);
    has_all_samples_ = has_all_samples_ && stride == 1;
    std::array<std::vector<Uint32>, 3> places;
    std::vector<float> values;
    for (Index i = 0; i < samples.size(); i += stride) {
      Vec3d at = (grid.place_of(samples.positions[i]) + 0.5) / to_vec3d(grid.count);
      if (study_.first().is_2d()) at.z = 0.5;
      if (smallest_component(at) < 0 || largest_component(at) > 1) continue;
      for (int axis = 0; axis < 3; ++axis) places.at(axis).push_back(static_cast<Uint32>(0xFFFF * component(at, axis)));
      values.push_back(static_cast<float>(samples.values()[i]));
    }
    for (const int axis : {1, 2}) places[0].insert(places[0].end(), places.at(axis).begin(), places.at(axis).end());
    arrays_.emplace(fmt::format("places{}", variable), report::pack_integers(places[0]));
    arrays_.emplace(fmt::format("samples{}", variable), report::pack_numbers(values));
  }

  /// The slider stops at round numbers, and at the job's own cutoffs, for which there is a statement.
  Json cutoff_json(const Json& layers, const StatedCutoffs& stated) const {
    const std::size_t variable = all_.cutoff_grade().variable;
    const std::vector<double>& own = all_.reserves().cutoffs;
    std::map<double, std::string> stops;
    const report::Scale scale = grade_scale(variable);
    if (isfinite(scale.low + scale.high)) {
      for (const double stop : round_numbers(scale.low, scale.high, 40)) stops[stop];
    }
    for (std::size_t i = 0; i < own.size(); ++i) stops[own[i]] = stated.sentences[i];
    Json json{{"name", variable_text(study_, variable)},
              {"unit", variable < study_.size() ? grade_unit(study_[variable]) : ""},
              {"start", std::distance(stops.begin(), stops.find(own[stated.main]))},
              {"array", layers[main_layer(variable, false)]["arrays"][0]},
              {"arrays", layers[main_layer(variable, true)]["arrays"]}};
    for (const auto& [stop, sentence] : stops) {
      json["stops"].push_back(stop);
      json["statements"].push_back(sentence);
    }
    return json;
  }

  std::string limits_text() const {
    const Int3 stride = shown_.stride;
    std::string text = "The viewer's values are rounded down to three digits, so its sums are only a guide.";
    if (all_.model().free) text += " Each of its cells shows the largest block that is centred in it.";
    if (stride.x * stride.y * stride.z > 1)
      text += fmt::format(" To keep this file small, it has one block of every {} × {} × {}.", stride.x, stride.y,
                          stride.z);
    if (!has_all_layers_) text += " It has no room for some of the columns of the table of blocks.";
    return has_all_samples_ ? text : text + " It has only some of the samples.";
  }

  const Study& study_;
  const BlockSet& all_;
  std::vector<ViewerLayer> layers_;
  ShownBlocks shown_;
  Index shown_realisations_ = 0;
  bool has_all_layers_ = true, has_all_samples_ = true;
  report::Arrays arrays_;
};

}  // namespace

void add_block_viewer(report::Page& page, const KrigedBlocks& result) {
  const Study& study = result.study;
  std::vector<ViewerLayer> layers;
  for (std::size_t v = 0; v < study.size(); ++v)
    add_layers(layers, io::estimate_columns(result.variables[v].estimates, study.settings().kriging.thresholds), v,
               ": " + variable_text(study, v));
  if (!result.equivalent.empty())
    add_layers(layers, {io::column_of("estimate", result.equivalent)}, study.size(),
               ": " + variable_text(study, study.size()));
  add_shared_layers(layers, result);
  BlockViewer(study, result.blocks, std::move(layers)).add_to(page, result.statement, 0);
}

void add_block_viewer(report::Page& page, const SimulatedBlocks& result) {
  const Study& study = result.study;
  const Index count = result.blocks.model().size();
  std::vector<ViewerLayer> layers;
  for (std::size_t v = 0; v < result.variables.size(); ++v) {
    const std::string of_what = ": " + variable_text(study, v);
    const SimulatedVariable& variable = result.variables[v];
    ViewerLayer& realised = layers.emplace_back(ViewerLayer{"Realisation" + of_what, {}, v, true, true, true});
    for (Index first = 0; first < std::ssize(variable.first_realisations); first += count)
      realised.columns.push_back(
          io::column("", [&variable, first](Index block) { return variable.first_realisations[first + block]; }));
    io::Columns columns = io::summary_columns(result, v);
    if (study.first().is_categorical()) {
      // Categories have no mean, and a probability is of being one.
      std::erase_if(columns, [](const io::Column& own) { return !own.text && !own.name.starts_with("probability_"); });
      for (const io::Column& own : columns)
        layers.push_back({own.text ? "Likeliest category" : "Probability of " + own.name.substr(own.name.find('_') + 1),
                          {own},
                          v,
                          bool(own.text),
                          false,
                          bool(own.text)});
      continue;
    }
    if (!variable.distances.empty()) columns.push_back(io::column_of("distance", variable.distances));
    add_layers(layers, columns, v, of_what);
  }
  add_shared_layers(layers, result);
  BlockViewer(study, result.blocks, std::move(layers))
      .add_to(page, result.statement, study.settings().simulation.realisations);
}

}  // namespace fieldwalk::geo
