#include "api/result_state.h"

namespace fieldwalk::v1 {
namespace {

template <class Work>
auto with_page(detail::ResultState& state, const Work& work) {
  return state.context.call("drawing", [&] {
    if (!state.page) state.page = state.result.draw();
    return work(*state.page);
  });
}

}  // namespace

void Result::save(const std::filesystem::path& folder, bool overwrite) const {
  with_page(*state_, [&](const report::Page& page) {
    io::ResultFolder staged(folder, state_->files, overwrite);
    for (const io::Path& input : state_->inputs) staged.protect(input);
    state_->result.write(staged);
    state_->job.stage_record(staged, page);
    staged.publish();
  });
}

std::string Result::summary() const {
  return with_page(*state_, [&](const report::Page& /*page*/) { return cli::to_text(state_->job.summary()); });
}

std::string Result::report() const {
  return with_page(*state_, [&](const report::Page& page) { return state_->job.report(page); });
}

}  // namespace fieldwalk::v1
