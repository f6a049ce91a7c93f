package dev.safeexec.cluster;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.sun.net.httpserver.HttpServer;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFactory;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInitializer;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SimpleChannelInboundHandler;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.SocketChannel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpServerCodec;
import io.netty.handler.codec.http.HttpServerKeepAliveHandler;
import io.netty.handler.codec.http.HttpUtil;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.LastHttpContent;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.eclipse.jetty.http.HttpFields;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.Callback;

/** Real servers, set up as docs/cluster.md says. Each answers with its pid. */
final class Sites {
  private static final byte[] PID = Long.toString(ProcessHandle.current().pid()).getBytes(US_ASCII);

  private Sites() {}

  static final class OnJetty implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      Server server = new Server();
      ServerConnector connector = new ServerConnector(server, 0, -1);
      connector.open(worker.listener());
      server.addConnector(connector);
      server.setHandler(
          new Handler.Abstract() {
            @Override
            public boolean handle(Request request, Response response, Callback callback) {
              if (worker.draining()) {
                response.getHeaders().put(HttpFields.CONNECTION_CLOSE);
              }
              response.write(true, ByteBuffer.wrap(PID), callback);
              return true;
            }
          });
      server.setStopTimeout(25_000);
      server.start();
      worker.ready();
      worker.awaitDrain();
      server.stop();
    }
  }

  static final class OnNetty implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      ServerSocketChannel listener = worker.listener();
      ChannelFactory<ServerChannel> factory = () -> new NioServerSocketChannel(listener);
      EventLoopGroup group = new MultiThreadIoEventLoopGroup(NioIoHandler.newFactory());
      new ServerBootstrap()
          .group(group)
          .channelFactory(factory)
          .childHandler(
              new ChannelInitializer<SocketChannel>() {
                @Override
                protected void initChannel(SocketChannel channel) {
                  channel
                      .pipeline()
                      .addLast(
                          new HttpServerCodec(), new HttpServerKeepAliveHandler(), new Pid(worker));
                }
              })
          .register()
          .sync();
      worker.ready();
      worker.awaitDrain();
      group.shutdownGracefully(100, 25_000, TimeUnit.MILLISECONDS).sync();
    }

    private static final class Pid extends SimpleChannelInboundHandler<LastHttpContent> {
      private final Worker<?, ?> worker;

      Pid(Worker<?, ?> worker) {
        this.worker = worker;
      }

      @Override
      protected void channelRead0(ChannelHandlerContext context, LastHttpContent request) {
        FullHttpResponse response =
            new DefaultFullHttpResponse(
                HttpVersion.HTTP_1_1, HttpResponseStatus.OK, Unpooled.wrappedBuffer(PID));
        HttpUtil.setContentLength(response, PID.length);
        HttpUtil.setKeepAlive(response, !worker.draining());
        var unused = context.writeAndFlush(response);
      }
    }
  }

  static final class OnJdk implements ClusterMain<Void, Void> {
    @Override
    public void run(Worker<Void, Void> worker) throws Exception {
      System.setProperty("sun.net.httpserver.nodelay", "true");
      HttpServer server =
          HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 1024);
      ExecutorService handlers = Executors.newCachedThreadPool();
      server.setExecutor(handlers);
      server.createContext(
          "/",
          exchange -> {
            try (exchange) {
              if (worker.draining()) {
                exchange.getResponseHeaders().set("Connection", "close");
              }
              exchange.sendResponseHeaders(200, PID.length);
              exchange.getResponseBody().write(PID);
            }
          });
      server.start();
      worker.ready(server.getAddress());
      worker.awaitDrain();
      handlers.shutdown();
      var unused = handlers.awaitTermination(25, TimeUnit.SECONDS);
      server.stop(0);
    }
  }
}
