#include "cli/geo/curves.h"

#include "report/html.h"

namespace fieldwalk::cli {

using Spread = geo::GradeTonnage::Spread;

Curves::Curves(const Deposit& deposit, const BlockSet& blocks, std::optional<int> realisations)
    : deposit_(deposit),
      blocks_(blocks),
      has_spread_(realisations.has_value()),
      has_ounces_(deposit.settings().reserves.value_or(io::ReservesSettings{}).has_ounces),
      parts_(blocks.parts().size(), {blocks.reserves(), realisations.value_or(1)}) {}

geo::GradeTonnage Curves::total() const {
  geo::GradeTonnage sum = parts_.front();
  for (const geo::GradeTonnage& part : std::span(parts_).subspan(1)) sum.add(part);
  return sum;
}

io::Columns curve_columns(std::span<const geo::GradeTonnage> curves, bool has_spread, bool has_ounces) {
  const std::vector<double>& cutoffs = curves.front().cutoffs();
  const Index count = std::ssize(cutoffs);
  std::vector<Quantity> quantities{
      {"tonnes", &geo::Ore::tonnes}, {"grade", &geo::Ore::grade}, {"metal", &geo::Ore::metal}};
  quantities.insert(has_spread ? quantities.end() : quantities.begin(), {"blocks", &geo::Ore::blocks});
  if (has_ounces) quantities.push_back({"ounces", &geo::Ore::ounces});
  std::vector<std::pair<std::string, double Spread::*>> statistics{{"", &Spread::mean}};
  if (has_spread)
    statistics = {{"_mean", &Spread::mean}, {"_p10", &Spread::p10}, {"_p50", &Spread::p50}, {"_p90", &Spread::p90}};

  io::Columns columns{io::column("cutoff", [&cutoffs, count](Index row) { return cutoffs[row % count]; })};
  for (const Quantity& quantity : quantities) {
    for (const auto& statistic : statistics) {
      columns.push_back(io::column(quantity.name + statistic.first, [=](Index row) {
        return curves[row / count].spread(row % count, quantity.member).*statistic.second;
      }));
    }
  }
  return columns;
}

io::Columns Curves::columns(std::span<const geo::GradeTonnage> curves) const {
  io::Columns columns = curve_columns(curves, has_spread_, has_ounces_);
  const Index count = std::ssize(blocks_.reserves().cutoffs);
  if (const auto& categories = deposit_.settings().value.categories)
    columns.push_back({.name = "category", .text = [&names = *categories, count](Index row) -> std::string_view {
                         return names[row % count];
                       }});
  return columns;
}

void Curves::add_to(Result& result) const {
  const Index count = std::ssize(blocks_.reserves().cutoffs);
  result.tables.push_back({"grade_tonnage", columns({&result.keep(total()), 1}), count});
  if (!deposit_.has_domains()) return;
  auto& domains = result.make<std::vector<int>>();
  for (const BlockSet::Part& part : blocks_.parts()) domains.insert(domains.end(), count, part.domain.number);
  io::Columns by_domain = columns(parts_);
  deposit_.add_domain_column(by_domain, domains);
  result.tables.push_back({"grade_tonnage_by_domain", by_domain, std::ssize(domains)});
}

std::vector<Quantity> Curves::reported_quantities() const {
  const bool has_tonnes = deposit_.settings().reserves.has_value();
  std::vector quantities{has_tonnes ? Quantity{"tonnes", &geo::Ore::tonnes} : Quantity{"blocks", &geo::Ore::blocks}};
  if (deposit_.is_categorical()) return quantities;
  quantities.push_back({deposit_.grade_label("grade"), &geo::Ore::grade});
  if (has_tonnes)
    quantities.push_back(has_ounces_ ? Quantity{"metal, in troy ounces", &geo::Ore::ounces}
                                     : Quantity{"metal, in tonnes", &geo::Ore::metal});
  return quantities;
}

void Curves::add_table(report::Page& page, const geo::GradeTonnage& curve) const {
  const auto& categories = deposit_.settings().value.categories;
  std::vector<std::string> header{categories ? "category" : deposit_.grade_label("cutoff")};
  for (const Quantity& quantity : reported_quantities())
    header.push_back(quantity.name + (has_spread_ ? ": P50 (P10 to P90)" : ""));
  report::Page::Rows rows;
  for (Index i = 0; i < std::ssize(curve.cutoffs()); ++i) {
    rows.push_back({categories ? fmt::format("{}: {}", i, (*categories)[i]) : report::readable(curve.cutoffs()[i])});
    for (const Quantity& quantity : reported_quantities()) {
      const Spread spread = curve.spread(i, quantity.member);
      const std::string band = fmt::format(" ({} to {})", report::readable(spread.p10), report::readable(spread.p90));
      rows.back().push_back(report::readable(spread.p50) + (has_spread_ && isfinite(spread.p50) ? band : ""));
    }
  }
  page.table(header, rows);
}

void Curves::report(report::Page& page) const {
  const geo::GradeTonnage curve = total();
  page.heading(deposit_.is_categorical() ? "Tonnage" : "Grade and tonnage");
  page.paragraph(
      "These are in-situ figures. Mining and economic factors, such as dilution, recovery and price, still apply.");
  if (!deposit_.settings().reserves) page.paragraph("Give the job a [reserves] section to get tonnes and metal.");
  for (const Quantity& quantity : deposit_.is_categorical() ? std::vector<Quantity>{} : reported_quantities()) {
    report::Series series{has_spread_ ? "P50, and P10 to P90" : ""};
    for (Index i = 0; i < std::ssize(curve.cutoffs()); ++i) {
      const Spread spread = curve.spread(i, quantity.member);
      series.y.push_back(spread.p50);
      series.low.push_back(spread.p10);
      series.high.push_back(spread.p90);
    }
    page.figure({deposit_.grade_label("cutoff"), quantity.name, curve.cutoffs(), {series}},
                "At or above each cutoff: " + quantity.name);
  }
  add_table(page, curve);
  for (std::size_t part = 0; part < parts_.size() && deposit_.has_domains(); ++part) {
    page.paragraph("Of that," + blocks_.parts()[part].domain.suffix() + ":");
    add_table(page, parts_[part]);
  }
}

}  // namespace fieldwalk::cli
