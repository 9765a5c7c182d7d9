#include "route/staged.hpp"

#include <array>
#include <cstring>
#include <utility>

#include "gl/interop/api.hpp"

namespace interopbench::gl {
namespace {

constexpr const char* copy_remedy =
    "every level, and every face of a cube, needs storage of one format. GL's debug output has the cause";

/// Binds a pixel buffer with tight packing, and puts the caller's state back afterwards.
class TightTransfer {
 public:
  TightTransfer(const Api& api, bool packing, GLuint buffer)
      : api_(api),
        target_(packing ? GL_PIXEL_PACK_BUFFER : GL_PIXEL_UNPACK_BUFFER),
        names_(packing ? pack_names : unpack_names),
        bound_(static_cast<GLuint>(
            api.integer(packing ? GL_PIXEL_PACK_BUFFER_BINDING : GL_PIXEL_UNPACK_BUFFER_BINDING))) {
    for (std::size_t i = 0; i < names_.size(); ++i) {
      saved_.at(i) = api.integer(names_.at(i));
      api.glPixelStorei(names_.at(i), i == 0 ? 1 : 0);
    }
    api.glBindBuffer(target_, buffer);
  }
  TightTransfer(const TightTransfer&) = delete;
  TightTransfer& operator=(const TightTransfer&) = delete;
  ~TightTransfer() {
    for (std::size_t i = 0; i < names_.size(); ++i) api_.glPixelStorei(names_[i], saved_[i]);
    api_.glBindBuffer(target_, bound_);
  }

 private:
  using Names = std::array<GLenum, 7>;
  static constexpr Names pack_names{GL_PACK_ALIGNMENT,   GL_PACK_ROW_LENGTH, GL_PACK_IMAGE_HEIGHT,
                                    GL_PACK_SKIP_PIXELS, GL_PACK_SKIP_ROWS,  GL_PACK_SKIP_IMAGES,
                                    GL_PACK_SWAP_BYTES};
  static constexpr Names unpack_names{GL_UNPACK_ALIGNMENT,   GL_UNPACK_ROW_LENGTH, GL_UNPACK_IMAGE_HEIGHT,
                                      GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS,  GL_UNPACK_SKIP_IMAGES,
                                      GL_UNPACK_SWAP_BYTES};

  const Api& api_;
  GLenum target_;
  const Names& names_;
  GLuint bound_;
  std::array<GLint, 7> saved_{};
};

/// A compatibility context can scale, bias and map the values of each pixel transfer. This turns that off,
/// and puts the caller's state back afterwards.
class UnscaledTransfer {
 public:
  explicit UnscaledTransfer(const Api& api) : api_(api) {
    for (std::size_t i = 0; api.glPixelTransferf != nullptr && i < neutral.size(); ++i) {
      api.glGetFloatv(neutral.at(i).first, &saved_.at(i));
      if (saved_.at(i) != neutral.at(i).second)
        api.glPixelTransferf(neutral.at(i).first, neutral.at(i).second);
    }
  }
  UnscaledTransfer(const UnscaledTransfer&) = delete;
  UnscaledTransfer& operator=(const UnscaledTransfer&) = delete;
  ~UnscaledTransfer() {
    for (std::size_t i = 0; api_.glPixelTransferf != nullptr && i < neutral.size(); ++i) {
      if (saved_[i] != neutral[i].second) api_.glPixelTransferf(neutral[i].first, saved_[i]);
    }
  }

 private:
  // GL_MAP_COLOR, then the scale and bias of red, green, blue, alpha and depth, which glcorearb.h lacks.
  // clang-format off
  static constexpr std::array<std::pair<GLenum, GLfloat>, 11> neutral{{
      {0x0D10, 0.0F}, {0x0D14, 1.0F}, {0x0D15, 0.0F}, {0x0D18, 1.0F}, {0x0D19, 0.0F}, {0x0D1A, 1.0F},
      {0x0D1B, 0.0F}, {0x0D1C, 1.0F}, {0x0D1D, 0.0F}, {0x0D1E, 1.0F}, {0x0D1F, 0.0F}}};
  // clang-format on

  const Api& api_;
  std::array<GLfloat, neutral.size()> saved_{};
};

class StagedObject final : public Stageable {
 public:
  /// `owned` is empty for an adopted object.
  StagedObject(const Api& api, GLuint name, Object owned, const SurfaceDesc& desc)
      : api_(api),
        desc_(desc),
        name_(name),
        adopted_as_(owned ? std::nullopt : std::optional(desc)),
        owned_(std::move(owned)),
        host_(make_name(api, {Resource::buffer})) {
    constexpr GLbitfield mapped =
        GL_MAP_READ_BIT | GL_MAP_WRITE_BIT | GL_MAP_PERSISTENT_BIT | GL_MAP_COHERENT_BIT;
    const auto bytes = static_cast<GLsizeiptr>(staging_desc(desc).bytes());
    api.glNamedBufferStorage(host_.get(), bytes, nullptr, mapped | GL_CLIENT_STORAGE_BIT);
    mapping_ = static_cast<std::byte*>(api.glMapNamedBufferRange(host_.get(), 0, bytes, mapped));
    if (mapping_ == nullptr)
      throw Error(ErrorKind::failed, "OpenGL could not map a pixel buffer: memory may have run out");
    // Pixel transfers cannot reach a renderbuffer directly.
    if (desc.resource == Resource::renderbuffer) {
      desc_.resource = Resource::texture2d;
      go_between_ = make_object(api, desc_);
    }
  }

  [[nodiscard]] std::uint64_t native_handle() const noexcept override { return name_; }
  std::byte* mapping() override { return mapping_; }

  [[nodiscard]] bool is_mutable() const override { return adopted_as_.has_value(); }
  void require_unchanged() override {
    if (adopted_as_) gl::require_unchanged(api_, name_, *adopted_as_);
  }

  void start_upload(const std::byte* texels) override {
    if (texels != mapping_ && !is_direct()) std::memcpy(mapping_, texels, desc_.bytes());
    const ErrorScope errors(api_);
    transfer(false, is_direct() ? texels : nullptr);
    if (go_between_) copy_image(name_, GL_RENDERBUFFER, go_between_.get(), GL_TEXTURE_2D);
    if (!is_direct()) done_ = make_sync(api_);
    errors.require_success("copy into the object", copy_remedy);
  }

  void start_download() override {
    const ErrorScope errors(api_);
    // The caller's shaders may have written it, which transfers do not wait for by themselves.
    api_.glMemoryBarrier(GL_TEXTURE_UPDATE_BARRIER_BIT | GL_BUFFER_UPDATE_BARRIER_BIT);
    if (go_between_) copy_image(go_between_.get(), GL_TEXTURE_2D, name_, GL_RENDERBUFFER);
    if (!is_direct()) {
      transfer(true);
      done_ = make_sync(api_);
    }
    errors.require_success("copy out of the object", copy_remedy);
  }

  void wait() override {
    if (done_) poll(api_, std::exchange(done_, {}));
  }

  void collect(std::byte* texels) override {
    if (is_direct()) {
      const ErrorScope errors(api_);
      transfer(true, texels);
      errors.require_success("copy out of the object", copy_remedy);
    } else if (texels != mapping_) {
      std::memcpy(texels, mapping_, desc_.bytes());
    }
  }

 private:
  /// Whether GL is given the host's pointer, and blocks, as in a program with no pixel buffer. An owner's
  /// buffer may not allow that.
  [[nodiscard]] bool is_direct() const { return desc_.pageable && desc_.resource != Resource::buffer; }

  /// With no `client` memory, it goes through the pixel buffer.
  void transfer(bool down, const std::byte* client = nullptr) {
    if (desc_.resource == Resource::buffer) {
      api_.glCopyNamedBufferSubData(down ? name_ : host_.get(), down ? host_.get() : name_, 0, 0,
                                    static_cast<GLsizeiptr>(desc_.bytes()));
      return;
    }
    const UnscaledTransfer values(api_);
    const TightTransfer state(api_, down, client != nullptr ? 0 : host_.get());
    for (std::uint32_t level = 0; level < desc_.levels; ++level) {
      (down ? download_level : upload_level)(
          api_, go_between_ ? go_between_.get() : name_, desc_, level,
          reinterpret_cast<std::uint64_t>(client) + desc_.part_offset({0, level}));
    }
  }

  void copy_image(GLuint to, GLenum to_target, GLuint from, GLenum from_target) const {
    api_.glCopyImageSubData(from, from_target, 0, 0, 0, 0, to, to_target, 0, 0, 0, 0,
                            static_cast<GLsizei>(desc_.extent.width),
                            static_cast<GLsizei>(desc_.extent.height), 1);
  }

  const Api& api_;
  SurfaceDesc desc_;
  GLuint name_;
  std::optional<SurfaceDesc> adopted_as_;
  Object owned_;
  Object host_;
  Object go_between_;
  std::byte* mapping_ = nullptr;
  Sync done_;
};

class GlStagedDevice final : public StagedDevice, public Adopter {
 public:
  GlStagedDevice(GetProcAddress get_proc, std::shared_ptr<StreamCompute> compute)
      : StagedDevice("gl/staged", std::move(compute)), api_(load_api(get_proc)) {}

  Surface adopt(unsigned name, const SurfaceDesc& desc) override {
    const auto call = detail::exclusive_call(*this);
    require_supported(desc);
    require_match(*api_, name, desc);
    return share(std::make_unique<StagedObject>(*api_, name, Object{}, desc), desc);
  }

  [[nodiscard]] const Api& api() const override { return *api_; }

 private:
  void require_current() override { api_->require_current(); }
  Refusal why_not_here(const SurfaceDesc& desc) override { return gl::why_not(*api_, desc); }

  std::unique_ptr<Stageable> make_object(const SurfaceDesc& desc) override {
    Object object = gl::make_object(*api_, desc);
    const GLuint name = object.get();
    return std::make_unique<StagedObject>(*api_, name, std::move(object), desc);
  }

  std::shared_ptr<const Api> api_;
};

}  // namespace

std::shared_ptr<Device> make_staged_device(GetProcAddress get_proc, std::shared_ptr<StreamCompute> compute) {
  return std::make_shared<GlStagedDevice>(get_proc, std::move(compute));
}

}  // namespace interopbench::gl
