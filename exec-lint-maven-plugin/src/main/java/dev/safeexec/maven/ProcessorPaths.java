package dev.safeexec.maven;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.maven.model.DependencyManagement;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.RepositorySystemSession;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.resolution.DependencyResolutionException;

/** Resolves a module's {@code annotationProcessorPaths}, such as Lombok or MapStruct. */
record ProcessorPaths(RepositorySystem system, RepositorySystemSession session) {

  List<String> resolve(MavenProject module, List<Xpp3Dom> paths) throws MojoExecutionException {
    CollectRequest request = new CollectRequest();
    request.setRepositories(module.getRemoteProjectRepositories());
    for (Xpp3Dom path : paths) {
      String group = text(path, "groupId");
      String name = text(path, "artifactId");
      String version = text(path, "version");
      request.addDependency(
          new Dependency(
              new DefaultArtifact(
                  group,
                  name,
                  text(path, "classifier"),
                  "jar",
                  version.isEmpty() ? managedVersion(module, group, name) : version),
              "runtime"));
    }
    try {
      List<String> files = new ArrayList<>();
      for (var result :
          system
              .resolveDependencies(session, new DependencyRequest(request, null))
              .getArtifactResults()) {
        files.add(result.getArtifact().getPath().toString());
      }
      return files;
    } catch (DependencyResolutionException e) {
      throw new MojoExecutionException(
          "Cannot resolve the annotation processors of " + module.getArtifactId(), e);
    }
  }

  private static String managedVersion(MavenProject module, String group, String name) {
    return Objects.requireNonNullElseGet(
            module.getDependencyManagement(), DependencyManagement::new)
        .getDependencies()
        .stream()
        .filter(each -> each.getGroupId().equals(group) && each.getArtifactId().equals(name))
        .map(each -> each.getVersion())
        .findFirst()
        .orElse("");
  }

  private static String text(Xpp3Dom parent, String name) {
    Xpp3Dom child = parent.getChild(name);
    return child == null ? "" : Objects.requireNonNullElse(child.getValue(), "");
  }
}
