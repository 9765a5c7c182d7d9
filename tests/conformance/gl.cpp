#include <glad/gl.h>

#include <cstring>
#include <map>
#include <numeric>
#include <thread>

#include "conformance/conformance.hpp"
#include "conformance/expect_error.hpp"
#include "gl/passes/backend.hpp"
#include "interopbench/copy_kernels.hpp"
#include "interopbench/gl.hpp"

namespace interopbench::conformance {

harness::Backend& backend() {
  static gl::GlBackend instance;
  return instance;
}

bool is_known_limit(const harness::Case& spec) {
  if (spec.route == "gl/external" &&
      (spec.resource == Resource::renderbuffer || spec.method == "renderbuffer" ||
       (spec.resource != Resource::buffer &&
        (spec.format == Format::rgb8 || spec.format == Format::rgba_unsized)))) {
    return true;
  }
  if (spec.method == "texel-buffer" && info(spec.format).kind == ChannelKind::snorm) return true;
  const bool flat = spec.resource == Resource::texture2d || spec.resource == Resource::buffer;
  return spec.format == Format::bgra8 || spec.format == Format::sbgra8 ||
         (spec.format == Format::rgba_unsized && !flat);
}

namespace {

TEST_P(Route, AnAdoptedTextureKeepsItsTexelsAndTheCallersState) {
  const auto graphics = open();
  Device& device = graphics->device();
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {5, 3}};
  std::array<std::uint32_t, 15> texels{};
  std::iota(texels.begin(), texels.end(), 0x01020304U);
  GLuint texture = 0;
  glCreateTextures(GL_TEXTURE_2D, 1, &texture);
  glTextureStorage2D(texture, 1, GL_RGBA8, 5, 3);
  glTextureSubImage2D(texture, 0, 0, 0, 5, 3, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
  if (GetParam() == "gl/external")
    return expect_error("cannot adopt", [&] { return gl::adopt(device, texture, desc); });

  expect_error("its format is rgba8, not rgba32f",
               [&] { return gl::adopt(device, texture, {desc.resource, Format::rgba32f, desc.extent}); });
  expect_error("its level 0 is 5x3x1",
               [&] { return gl::adopt(device, texture, {desc.resource, desc.format, {4, 3}}); });
  expect_error("not a texture3d",
               [&] { return gl::adopt(device, texture, {Resource::texture3d, desc.format, desc.extent}); });
  expect_error("not a texture2d", [&] { return gl::adopt(device, 9999, desc); });

  glPixelStorei(GL_PACK_ROW_LENGTH, 77);
  {
    const Surface surface = gl::adopt(device, texture, desc);
    EXPECT_EQ(gl::name_of(*surface), texture);
    CopyKernels kernels(device.compute());
    const auto host = device.compute().allocate_host({Resource::buffer, desc.format, desc.extent});
    const Lease lease = device.acquire({surface.get()});
    device.compute().run_now([&] { kernels.copy(host->view(), lease.view(*surface)); });
    EXPECT_EQ(std::memcmp(host->host(), texels.data(), sizeof texels), 0);
  }
  GLint row_length = 0;
  glGetIntegerv(GL_PACK_ROW_LENGTH, &row_length);
  EXPECT_EQ(row_length, 77);
  EXPECT_EQ(glIsTexture(texture), GL_TRUE);
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_P(Route, UnsizedRgbTexturesAndPackedRgbBuffersAreAdopted) {
  if (GetParam() == "gl/external") GTEST_SKIP() << "it adopts nothing";
  const auto graphics = open();
  Device& device = graphics->device();
  CopyKernels kernels(device.compute());
  const auto seen_by_cuda = [&](GLuint object, const SurfaceDesc& desc) {
    const Surface surface = gl::adopt(device, object, desc);
    const auto host = device.compute().allocate_host({Resource::buffer, desc.format, desc.extent});
    const Lease lease = device.acquire({surface.get()});
    device.compute().run_now([&] { kernels.copy(host->view(), lease.view(*surface)); });
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(host->host());
    return std::vector(bytes, bytes + desc.bytes());
  };
  std::vector<std::uint8_t> pixels(std::size_t{4} * 3 * 3);
  std::iota(pixels.begin(), pixels.end(), 1);

  GLuint buffer = 0;
  glCreateBuffers(1, &buffer);
  glNamedBufferData(buffer, std::ssize(pixels), pixels.data(), GL_STREAM_DRAW);
  EXPECT_EQ(seen_by_cuda(buffer, {Resource::buffer, Format::rgb8_packed, {4, 3}}), pixels);

  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB, 4, 3, 0, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  const auto texels = seen_by_cuda(texture, {Resource::texture2d, Format::rgb8, {4, 3}});
  for (std::size_t i = 0; i < pixels.size(); ++i) EXPECT_EQ(texels.at(i / 3 * 4 + i % 3), pixels[i]) << i;
}

TEST_P(Route, AnObjectThatCannotBeCopiedIsRefused) {
  if (GetParam() == "gl/external") GTEST_SKIP() << "it adopts nothing";
  const auto graphics = open();
  Device& device = graphics->device();
  const auto adopt = [&](GLuint object, Resource resource) {
    return gl::adopt(device, object, {resource, Format::rgba8, {4, 4, resource == Resource::cube ? 6U : 1U}});
  };
  GLuint object = 0;
  glCreateRenderbuffers(1, &object);
  glNamedRenderbufferStorageMultisample(object, 4, GL_RGBA8, 4, 4);
  expect_error("4 samples a texel; resolve it", [&] { return adopt(object, Resource::renderbuffer); });
  glCreateTextures(GL_TEXTURE_2D_MULTISAMPLE, 1, &object);
  glTextureStorage2DMultisample(object, 4, GL_RGBA8, 4, 4, GL_TRUE);
  expect_error("resolve it", [&] { return adopt(object, Resource::texture2d); });

  glCreateBuffers(1, &object);
  glNamedBufferData(object, 64, nullptr, GL_DYNAMIC_DRAW);
  const Surface buffer = adopt(object, Resource::buffer);
  glMapNamedBuffer(object, GL_WRITE_ONLY);
  expect_error("glUnmapBuffer", [&] { return device.acquire({buffer.get()}); });
  glUnmapNamedBuffer(object);

  if (GetParam() != "gl/staged") return;
  glCreateTextures(GL_TEXTURE_CUBE_MAP, 1, &object);
  glBindTexture(GL_TEXTURE_CUBE_MAP, object);
  glTexImage2D(GL_TEXTURE_CUBE_MAP_POSITIVE_X, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, nullptr);
  expect_error("every face of a cube", [&] { return adopt(object, Resource::cube); });
  EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
}

TEST_P(Route, AnErrorOfTheCallersIsNeitherBlamedOnUsNorLost) {
  const auto graphics = open();
  const std::map<GLenum, void (*)()> mistakes{{GL_INVALID_ENUM, [] { glEnable(GL_RED); }},
                                              {GL_INVALID_VALUE, [] { glLineWidth(-1); }},
                                              {GL_INVALID_OPERATION, [] { glBindVertexArray(9999); }}};
  for (const auto& [error, make] : mistakes) {
    make();
    const Surface surface = graphics->device().create({});
    graphics->device().acquire({surface.get()}).release();
    graphics->device().use({surface.get()}).end();
    EXPECT_EQ(glGetError(), error);
    EXPECT_EQ(glGetError(), GLenum{GL_NO_ERROR});
  }
}

TEST_P(Route, TheCallersBindingsOutlastASurfacesWholeLife) {
  const auto graphics = open();
  Device& device = graphics->device();
  std::map<GLenum, GLuint> bound;
  for (const auto& [target, binding] :
       std::map<GLenum, GLenum>{{GL_TEXTURE_2D, GL_TEXTURE_BINDING_2D},
                                {GL_TEXTURE_3D, GL_TEXTURE_BINDING_3D},
                                {GL_TEXTURE_2D_ARRAY, GL_TEXTURE_BINDING_2D_ARRAY},
                                {GL_TEXTURE_CUBE_MAP, GL_TEXTURE_BINDING_CUBE_MAP}}) {
    glGenTextures(1, &bound[binding]);
    glBindTexture(target, bound[binding]);
  }
  glGenBuffers(1, &bound[GL_ARRAY_BUFFER_BINDING]);
  glBindBuffer(GL_ARRAY_BUFFER, bound[GL_ARRAY_BUFFER_BINDING]);
  glGenRenderbuffers(1, &bound[GL_RENDERBUFFER_BINDING]);
  glBindRenderbuffer(GL_RENDERBUFFER, bound[GL_RENDERBUFFER_BINDING]);
  const auto expect_bindings = [&](Resource resource, const char* step) {
    for (const auto& [binding, object] : bound) {
      GLint found = 0;
      glGetIntegerv(binding, &found);
      ASSERT_EQ(found, static_cast<GLint>(object))
          << name(resource) << ", " << step << ": " << std::hex << binding;
    }
  };
  for (const Resource resource : all_resources) {
    if (resource == Resource::renderbuffer && GetParam() == "gl/external") continue;
    Surface surface = device.create({resource, Format::rgba8, {4, 4, resource == Resource::cube ? 6U : 1U}});
    expect_bindings(resource, "made");
    device.use({surface.get()}).end();
    static_cast<void>(device.acquire({surface.get()}).view(*surface));
    device.use({surface.get()}).end();
    expect_bindings(resource, "shared");
    surface.reset();
    expect_bindings(resource, "destroyed");
  }
}

TEST_P(Route, ACallWithNoCurrentContextGetsAPlainError) {
  const auto graphics = open();
  const Surface surface = graphics->device().create({});
  std::thread([&] {
    expect_error("no OpenGL context is current", [&] { return graphics->device().acquire({surface.get()}); });
  }).join();
  Lease lease = graphics->device().acquire({surface.get()});
  std::thread([&] { expect_error("no OpenGL context is current", [&] { lease.release(); }); }).join();
  lease.release();
  EXPECT_EQ(graphics->device().acquire({surface.get()}).view(*surface).extent, Extent{});
}

TEST_P(Route, AScopeThatIsDestroyedOnAnotherThreadLeavesItsSurfaceUsable) {
  const auto graphics = open();
  Device& device = graphics->device();
  const Surface surface = device.create({});
  const auto destroy_elsewhere = [&](auto scope) {
    std::thread([&] { scope = {}; }).join();
    expect_error("no OpenGL context is current", [&] { device.throw_deferred_error(); });
  };
  destroy_elsewhere(device.acquire({surface.get()}));
  destroy_elsewhere(device.use({surface.get()}));
  EXPECT_EQ(device.acquire({surface.get()}).view(*surface).extent, Extent{});
}

TEST_P(Route, ReconnectTakesNewStorageAndRefusesAnotherSize) {
  if (GetParam() == "gl/external") GTEST_SKIP() << "it adopts nothing";
  const auto graphics = open();
  Device& device = graphics->device();
  constexpr SurfaceDesc desc{Resource::texture2d, Format::rgba8, {4, 4}};
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  const auto specify = [&](GLsizei side, std::uint32_t texel) {
    const std::vector texels(64, texel);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, side, side, 0, GL_RGBA, GL_UNSIGNED_BYTE, texels.data());
    return glGetError() == GL_NO_ERROR;
  };
  EXPECT_TRUE(specify(4, 1));
  const Surface surface = gl::adopt(device, texture, desc);
  CopyKernels kernels(device.compute());
  const auto host = device.compute().allocate_host({Resource::buffer, desc.format, desc.extent});
  const auto last_texel = [&] {
    const Lease lease = device.acquire({surface.get()});
    device.compute().run_now([&] { kernels.copy(host->view(), lease.view(*surface)); });
    return reinterpret_cast<const std::uint32_t*>(host->host())[15];
  };
  EXPECT_EQ(last_texel(), 1U);
  if (!specify(4, 2)) {
    EXPECT_EQ(GetParam(), "gl/register") << "only a registration may keep the driver from giving new storage";
    device.reconnect(*surface);
    EXPECT_EQ(last_texel(), 1U);
    return;
  }
  device.reconnect(*surface);
  EXPECT_EQ(last_texel(), 2U);

  EXPECT_TRUE(specify(8, 3));
  expect_error("has changed since it was adopted", [&] { device.reconnect(*surface); });
  expect_error("has changed since it was adopted", last_texel);
  EXPECT_TRUE(specify(4, 4));
  device.reconnect(*surface);
  EXPECT_EQ(last_texel(), 4U);
}

}  // namespace
}  // namespace interopbench::conformance
