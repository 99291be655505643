package io.antigen.agent.candidate;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.antigen.protocol.CompileError;
import io.antigen.protocol.CompileReport;
import io.antigen.protocol.CompileRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;

/** Compiles one candidate after another. */
public final class CompileMain {
  private CompileMain() {}

  public static void main(String[] args) throws IOException {
    Channel channel = new Channel();
    // What a processor prints then comes before the report of its build.
    System.setErr(System.out);
    JavaCompiler javac = ToolProvider.getSystemJavaCompiler();
    Optional<CompileRequest> request;
    while ((request = channel.receive(CompileRequest.parser())).isPresent()) {
      CompileReport.Builder report = CompileReport.newBuilder();
      try {
        compile(javac, request.get(), report);
      } catch (IllegalArgumentException badOption) {
        report.addErrors(CompileError.newBuilder().setMessage(badOption.getMessage()));
      }
      channel.send(report.build());
    }
  }

  private static void compile(
      JavaCompiler javac, CompileRequest request, CompileReport.Builder report) throws IOException {
    List<String> options = request.getOptionsList();
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    StandardJavaFileManager standard =
        javac.getStandardFileManager(diagnostics, Locale.ROOT, UTF_8);
    CandidateFiles files = new CandidateFiles(standard, request.getHiddenList());
    try (files) {
      var units = standard.getJavaFileObjectsFromStrings(request.getSourcesList());
      report.setSuccess(javac.getTask(null, files, diagnostics, options, null, units).call());
    }

    // With -Werror, the warnings are what there is to fix.
    boolean strict = options.contains("-Werror");
    for (Diagnostic<? extends JavaFileObject> found : diagnostics.getDiagnostics()) {
      if (found.getKind() == Diagnostic.Kind.ERROR
          || (strict && found.getKind() != Diagnostic.Kind.NOTE)) {
        report.addErrors(
            CompileError.newBuilder()
                .setFile(found.getSource() == null ? "" : found.getSource().getName())
                .setLine((int) found.getLineNumber())
                .setMessage(found.getMessage(Locale.ROOT)));
      }
    }
    if (report.getSuccess()) {
      for (var compiled : files.sourceOfEachClass().entrySet()) {
        byte[] code = Files.readAllBytes(Path.of(compiled.getKey()));
        report.addAllUses(Uses.in(code, compiled.getValue()));
      }
    }
  }
}
